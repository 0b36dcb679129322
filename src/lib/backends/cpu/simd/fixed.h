/* GB_METHOD_FIXED. Taps at the same distance are added in 16 bits first, and one multiply-add
 * instruction then takes two distances: four taps for a quarter of the work. */
#ifndef GB_LIB_BACKENDS_CPU_SIMD_FIXED_H
#define GB_LIB_BACKENDS_CPU_SIMD_FIXED_H

#include "lib/backends/cpu/simd/vector.h"

static uint32_t widen(int16_t *out, const uint8_t *in, int count) {
    if (count < BYTES)
        return gb_cpu_ops_plain.widen(out, in, count);
    vint common = ~(vint){0};
    int i = 0;
    for (; i + BYTES <= count; i += BYTES) {
        common &= *(const vint *)(in + i);
        *(vshort *)(out + i) = load_u8_as_shorts(in + i);
        *(vshort *)(out + i + SHORTS) = load_u8_as_shorts(in + i + SHORTS);
    }
    if (i < count) { /* the last vector's worth, again: it begins on a pixel wherever alpha matters */
        i = count - BYTES;
        common &= *(const vint *)(in + i);
        *(vshort *)(out + i) = load_u8_as_shorts(in + i);
        *(vshort *)(out + i + SHORTS) = load_u8_as_shorts(in + i + SHORTS);
    }
    return and_of_lanes(common);
}

enum {
    FIXED_VECTORS = 4,
    FIXED_BLOCK = FIXED_VECTORS * SHORTS
};

typedef struct fixed_sums {
    vint low[FIXED_VECTORS], high[FIXED_VECTORS];
} fixed_sums;

GB_INLINE void start_fixed_sums(fixed_sums *sums, int start) {
    UNROLL
    for (int v = 0; v < FIXED_VECTORS; v++)
        sums->low[v] = sums->high[v] = (vint){0} + start;
}

/* taps: before and after the middle at an even distance, then the same at the next distance. */
GB_INLINE void add_fixed_taps(fixed_sums *sums, const int16_t *const taps[4], int32_t pair) {
    const vint weights = (vint){0} + pair;
    UNROLL
    for (int v = 0; v < FIXED_VECTORS; v++) {
        const vshort near = ((const vshort *)taps[0])[v] + ((const vshort *)taps[1])[v];
        const vshort far = ((const vshort *)taps[2])[v] + ((const vshort *)taps[3])[v];
        sums->low[v] += dot_low(near, far, weights);
        sums->high[v] += dot_high(near, far, weights);
    }
}

GB_INLINE vint round_to_odd(vint sum) {
    enum {
        HALVED = GB_FIRST_SHIFT + 1
    };
    return (sum >> HALVED) + ((sum + ((1 << HALVED) - 1)) >> HALVED);
}

GB_INLINE vshort final_levels(const fixed_sums *sums, int v) {
    return join_dots(sums->low[v] >> GB_SECOND_SHIFT, sums->high[v] >> GB_SECOND_SHIFT);
}

GB_INLINE void fixed_row_of(int16_t *out, const int16_t *in, ptrdiff_t step, const gb_fixed_kernel *kernel,
                            int count) {
    for (int i = 0; i < count; i += FIXED_BLOCK) {
        gb_fetch(&kernel->ahead, i, FIXED_BLOCK);
        fixed_sums sums;
        start_fixed_sums(&sums, 0);
        const int16_t *before = in + i, *after = in + i;
#pragma GCC unroll 4
        for (int pair = 0; pair < kernel->pair_count; pair++, before -= 2 * step, after += 2 * step) {
            const int16_t *const taps[4] = {before, after, before - step, after + step};
            add_fixed_taps(&sums, taps, kernel->pairs[pair]);
        }
        UNROLL
        for (int v = 0; v < FIXED_VECTORS; v++)
            ((vshort *)(out + i))[v] = join_dots(round_to_odd(sums.low[v]), round_to_odd(sums.high[v]));
    }
}

static void fixed_row(int16_t *out, const int16_t *in, int channels, const gb_fixed_kernel *kernel,
                      int count) {
    const gb_fixed_kernel copy = *kernel; /* which the stores cannot change */
    /* Not 4 too: its taps recur a vector apart, and GCC then carries them between turns, on the stack. */
    if (channels == 3)
        fixed_row_of(out, in, 3, &copy, count);
    else
        fixed_row_of(out, in, channels, &copy, count);
}

GB_INLINE void fixed_column_block(uint8_t *out, const int16_t *const *rows, const gb_fixed_kernel *kernel,
                                  ptrdiff_t at) {
    gb_fetch(&kernel->ahead, at, FIXED_BLOCK);
    fixed_sums sums;
    start_fixed_sums(&sums, 1 << (GB_SECOND_SHIFT - 1));
#pragma GCC unroll 4
    for (ptrdiff_t pair = 0; pair < kernel->pair_count; pair++) {
        const int16_t *const taps[4] = {rows[-2 * pair] + at, rows[2 * pair] + at, rows[-2 * pair - 1] + at,
                                        rows[2 * pair + 1] + at};
        add_fixed_taps(&sums, taps, kernel->pairs[pair]);
    }
    UNROLL
    for (int v = 0; v < FIXED_VECTORS; v += 2)
        store_shorts_as_u8(out + (ptrdiff_t)v * SHORTS, final_levels(&sums, v), final_levels(&sums, v + 1));
}

static void fixed_column(uint8_t *out, const int16_t *const *rows, const gb_fixed_kernel *kernel, int count) {
    const gb_fixed_kernel copy = *kernel;
    int i = 0;
    for (; i + FIXED_BLOCK <= count; i += FIXED_BLOCK)
        fixed_column_block(out + i, rows, &copy, i);
    if (i < count) {
        uint8_t tail[FIXED_BLOCK];
        fixed_column_block(tail, rows, kernel, i);
        memcpy(out + i, tail, (size_t)(count - i));
    }
}

#endif
