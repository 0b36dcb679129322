/* What the two kernels of erode and dilate share. They work on words, whatever the channels, and VARIANT is
 * the type of the samples. A word is flipped on its way in and out, so that the one to pick is always the
 * greater. */
#ifndef GB_KERNELS_PORTABLE_EXTREME_H
#define GB_KERNELS_PORTABLE_EXTREME_H

#include "portable/common.h"

#include "lib/filters/extreme.h"

GB_INLINE unsigned flipped(const gb_stage_args *args, unsigned word) {
    return (VARIANT == GB_F32 ? (unsigned)gb_ordered_bits((int)word) : word) ^
           (unsigned)(args->parameters.options[0] - 1);
}

GB_INLINE unsigned unflipped(const gb_stage_args *args, unsigned word) {
    word ^= (unsigned)(args->parameters.options[0] - 1);
    return VARIANT == GB_F32 ? (unsigned)gb_ordered_bits((int)word) : word;
}

/* All bits of each sample whose top bit is set. */
GB_INLINE unsigned spread_top_bits(unsigned word, int type) {
    return type == GB_U8 ? (word >> 7 & 0x01010101) * 0xff : (word >> 15 & 0x00010001) * 0xffff;
}

/* For each sample. With its top bit set, a difference of the lower bits borrows nothing from the next. */
GB_INLINE unsigned greater(unsigned a, unsigned b) {
    if (VARIANT == GB_F32)
        return (unsigned)gb_max((int)a, (int)b);
    const unsigned tops = VARIANT == GB_U8 ? 0x80808080 : 0x80008000, lower = (a | tops) - (b & ~tops);
    const unsigned mask = spread_top_bits((a & ~b) | (~(a ^ b) & lower), VARIANT);
    return (a & mask) | (b & ~mask);
}

/* What any other word is as great as. */
GB_INLINE unsigned least_word(void) {
    return VARIANT == GB_F32 ? 0x80000000 : 0;
}

GB_INLINE int row_bytes_of(const gb_stage_args *args) {
    return args->source.width * gb_pixel_bytes(&args->source.encoding);
}

/* From byte `at` of a row that is extended on both sides. */
GB_INLINE unsigned gather_word(const gb_stage_args *args, const GB_GLOBAL byte *row, int at) {
    const int pixel = gb_pixel_bytes(&args->source.encoding);
    unsigned word = 0;
    NO_UNROLL
    for (int i = 0; i < 4; i++) {
        const int part = gb_modulo(at + i, pixel),
                  x = gb_edge_source((at + i - part) / pixel, args->source.width, args->x.edge);
        word |= x == GB_OUTSIDE ? 0 : (unsigned)row[x * pixel + part] << 8 * i;
    }
    return word;
}

#endif
