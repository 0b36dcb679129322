/* The steps of GB_METHOD_INTEGER_BOX that are the same for every sample of a row. */
#ifndef GB_LIB_BACKENDS_CPU_SIMD_INTEGER_BOX_H
#define GB_LIB_BACKENDS_CPU_SIMD_INTEGER_BOX_H

#include "lib/backends/cpu/simd/vector.h"

static uint32_t add_byte_rows(int32_t *sums, const uint8_t *const *rows, int row_count, int times,
                              int count) {
    vint common = ~(vint){0};
    int i = 0;
    for (; i + BYTES <= count; i += BYTES) {
        vint total[4] = {0};
        for (int row = 0; row < row_count; row++) {
            common &= *(const vint *)(rows[row] + i);
            UNROLL
            for (ptrdiff_t v = 0; v < 4; v++)
                total[v] += load_u8(rows[row] + i + v * LANES);
        }
        UNROLL
        for (int v = 0; v < 4; v++)
            ((vint *)(sums + i))[v] += total[v] * times;
    }
    uint32_t words = and_of_lanes(common);
    for (int row = 0; row < row_count && i < count; row++) {
        const uint8_t *tail = rows[row] + i;
        words &= gb_cpu_ops_plain.add_byte_rows(sums + i, &tail, 1, times, count - i);
    }
    return words;
}

static uint32_t slide_byte_columns(int32_t *sums, const uint8_t *entering, const uint8_t *leaving,
                                   int count) {
    vint common = ~(vint){0};
    int i = 0;
    for (; i + BYTES <= count; i += BYTES) {
        common &= *(const vint *)(entering + i);
        UNROLL
        for (ptrdiff_t v = 0; v < 4; v++)
            ((vint *)(sums + i))[v] += load_u8(entering + i + v * LANES) - load_u8(leaving + i + v * LANES);
    }
    const uint32_t words = and_of_lanes(common);
    return i < count
               ? words & gb_cpu_ops_plain.slide_byte_columns(sums + i, entering + i, leaving + i, count - i)
               : words;
}

GB_INLINE void scale_block(uint8_t *out, const int32_t *sums, float scale) {
    vint levels[4];
    UNROLL
    for (int v = 0; v < 4; v++)
        levels[v] = truncate_to_int(fused(to_float(((const vint *)sums)[v]), splat(scale), splat(GB_HALF)));
    store_u8(out, levels);
}

static void scale_to_bytes(uint8_t *out, const int32_t *sums, float scale, int count) {
    int i = 0;
    for (; i + BYTES <= count; i += BYTES)
        scale_block(out + i, sums + i, scale);
    if (i < count) {
        uint8_t tail[BYTES];
        scale_block(tail, sums + i, scale);
        memcpy(out + i, tail, (size_t)(count - i));
    }
}

static uint32_t slide_short_columns(uint16_t *sums, const uint8_t *entering, const uint8_t *leaving,
                                    int count) {
    vint common = ~(vint){0};
    int i = 0;
    for (; i + BYTES <= count; i += BYTES) {
        common &= *(const vint *)(entering + i);
        UNROLL
        for (ptrdiff_t v = 0; v < 2; v++)
            ((vshort *)(sums + i))[v] +=
                load_u8_as_shorts(entering + i + v * SHORTS) - load_u8_as_shorts(leaving + i + v * SHORTS);
    }
    return and_of_lanes(common) &
           gb_cpu_ops_plain.slide_short_columns(sums + i, entering + i, leaving + i, count - i);
}

/* Division by multiplying with 2^(16 + shift) / area, rounded up by e / area where e < area < 2^7. A sum is
 * below 2^8 * area, so sum * e < 2^(16 + shift) and the quotient is exact. The plan's float arithmetic rounds
 * correctly too at these sizes, so the two agree. */
typedef struct divisor {
    int16_t half;
    uint16_t reciprocal;
    int shift;
} divisor;

GB_INLINE divisor divisor_for(int area) {
    const int shift = 31 - __builtin_clz((unsigned)area);
    return (divisor){(int16_t)(area / 2), (uint16_t)gb_ceil_div(1 << (16 + shift), area), shift};
}

GB_INLINE vshort divide(vshort sums, divisor by) {
    return multiply_high(sums + by.half, by.reciprocal) >> by.shift;
}

enum {
    SHORT_VECTORS = 4,
    SHORT_BLOCK = SHORT_VECTORS * SHORTS
};

GB_INLINE void sum_short_block(uint8_t *out, const uint16_t *sums, ptrdiff_t step, int radius, divisor area) {
    vshort total[SHORT_VECTORS];
    UNROLL
    for (int v = 0; v < SHORT_VECTORS; v++)
        total[v] = ((const vshort *)sums)[v];
    for (int i = 0; i < radius; i++, sums += 2 * step) {
        UNROLL
        for (int v = 0; v < SHORT_VECTORS; v++)
            total[v] += ((const vshort *)(sums + step))[v] + ((const vshort *)(sums + 2 * step))[v];
    }
    UNROLL
    for (ptrdiff_t v = 0; v < SHORT_VECTORS; v += 2)
        store_shorts_as_u8(out + v * SHORTS, divide(total[v], area), divide(total[v + 1], area));
}

static void sum_short_columns(uint8_t *out, const uint16_t *sums, const gb_stage *stage, int count,
                              const gb_ahead ahead[2]) {
    const int channels = stage->source.channels, radius = stage->box_x.radius;
    const divisor area = divisor_for(gb_box_area(stage));
    int i = 0;
    for (; i + SHORT_BLOCK <= count; i += SHORT_BLOCK) {
        gb_fetch(&ahead[0], i, SHORT_BLOCK);
        gb_fetch(&ahead[1], i, SHORT_BLOCK);
        sum_short_block(out + i, sums + i, channels, radius, area);
    }
    if (i < count) {
        uint8_t tail[SHORT_BLOCK];
        sum_short_block(tail, sums + i, channels, radius, area);
        memcpy(out + i, tail, (size_t)(count - i));
    }
}

#endif
