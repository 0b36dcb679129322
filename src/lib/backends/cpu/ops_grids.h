/* The steps of GB_METHOD_INTEGER_BOX that go to and from its grids. They need no intrinsics, and each
 * instruction set's file compiles its own copy. */
#ifndef GB_LIB_BACKENDS_CPU_OPS_GRIDS_H
#define GB_LIB_BACKENDS_CPU_OPS_GRIDS_H

#include "lib/backends/cpu/ops.h"

static void add_short_rows(int32_t *restrict sums, const uint8_t *const *rows, int row_count, int times,
                           int count) {
    int row = 0;
    for (; row + 4 <= row_count; row += 4) {
        const uint16_t *a = (const uint16_t *)rows[row], *b = (const uint16_t *)rows[row + 1],
                       *c = (const uint16_t *)rows[row + 2], *d = (const uint16_t *)rows[row + 3];
        for (int i = 0; i < count; i++)
            sums[i] += times * (a[i] + b[i] + c[i] + d[i]);
    }
    for (; row < row_count; row++)
        for (int i = 0; i < count; i++)
            sums[i] += times * ((const uint16_t *)rows[row])[i];
}

static void slide_short_terms(int32_t *restrict sums, const uint16_t *entering, const uint16_t *leaving,
                              int count) {
    for (int i = 0; i < count; i++)
        sums[i] += entering[i] - leaving[i];
}

static void add_terms(int32_t *restrict sums, const float *values, int times, const gb_box *y, int count) {
    const float settle = y->settle;
    for (int i = 0; i < count; i++)
        sums[i] += times * gb_box_steps(values[i], settle);
}

static void settle_columns(int32_t *restrict out, const int32_t *sums, const gb_box *y, const gb_box *x,
                           int count) {
    const float step = gb_box_step(y), settle = x->settle;
    for (int i = 0; i < count; i++)
        out[i] = gb_box_steps((float)sums[i] * step, settle);
}

static void scale_to_values(float *restrict out, const int32_t *sums, const gb_box *x, int count) {
    const float scale = gb_box_step(x) * x->scale;
    for (int i = 0; i < count; i++)
        out[i] = (float)sums[i] * scale;
}

static void scale_to_shorts(uint16_t *restrict out, const int32_t *sums, const gb_box *x, int count) {
    const float scale = gb_box_step(x) * x->scale;
    for (int i = 0; i < count; i++)
        out[i] = (uint16_t)(int32_t)((float)sums[i] * scale + GB_HALF);
}

#endif
