/* The steps of GB_METHOD_BYTE_BOX that are the same for every sample of a row. */
#ifndef GB_CPU_SIMD_BYTE_BOX_H
#define GB_CPU_SIMD_BYTE_BOX_H

#include "cpu/simd/vector.h"

static uint32_t add_byte_rows(int32_t *sums, const uint8_t *const *rows, int row_count, int times, int count) {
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

static uint32_t slide_byte_columns(int32_t *sums, const uint8_t *entering, const uint8_t *leaving, int count) {
    vint common = ~(vint){0};
    int i = 0;
    for (; i + BYTES <= count; i += BYTES) {
        common &= *(const vint *)(entering + i);
        UNROLL
        for (ptrdiff_t v = 0; v < 4; v++)
            ((vint *)(sums + i))[v] += load_u8(entering + i + v * LANES) - load_u8(leaving + i + v * LANES);
    }
    const uint32_t words = and_of_lanes(common);
    return i < count ? words & gb_cpu_ops_plain.slide_byte_columns(sums + i, entering + i, leaving + i, count - i)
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

#endif
