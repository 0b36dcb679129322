/* The weighted sums of GB_METHOD_FLOAT. */
#ifndef GB_LIB_BACKENDS_CPU_SIMD_SUMS_H
#define GB_LIB_BACKENDS_CPU_SIMD_SUMS_H

#include "lib/backends/cpu/simd/vector.h"

/* Two FMA units with a latency of four cycles need eight independent sums. */
enum {
    CHAINS = 8
};

/* gb_snap on vectors. */
GB_INLINE vfloat snap_vector(vfloat sum, vfloat middle, float snap) {
    const vfloat distance = (vfloat)((vint)(sum - middle) & INT32_MAX),
                 size = (vfloat)((vint)middle & INT32_MAX);
    return choose(distance < size * snap, middle, sum);
}

GB_INLINE pixel_f32 snap_pixel(pixel_f32 sum, pixel_f32 middle, float snap) {
    const pixel_f32 distance = (pixel_f32)((pixel_i32)(sum - middle) & INT32_MAX),
                    size = (pixel_f32)((pixel_i32)middle & INT32_MAX);
    const pixel_i32 near = distance < size * snap;
    return (pixel_f32)(((pixel_i32)middle & near) | ((pixel_i32)sum & ~near));
}

GB_INLINE void sum_rows_at(float *out, const gb_row_sum *sum, ptrdiff_t at) {
    vfloat total[CHAINS];
    UNROLL
    for (int v = 0; v < CHAINS; v++)
        total[v] = splat(0);
    for (int tap = 0; tap < sum->taps; tap++) {
        const vfloat weight = splat(sum->weights[tap]), *row = (const vfloat *)(sum->rows[tap] + at);
        UNROLL
        for (int v = 0; v < CHAINS; v++)
            total[v] = fused(weight, row[v], total[v]);
    }
    if (sum->snap > 0) {
        UNROLL
        for (int v = 0; v < CHAINS; v++)
            total[v] = snap_vector(total[v], ((const vfloat *)(sum->middle + at))[v], sum->snap);
    }
    UNROLL
    for (int v = 0; v < CHAINS; v++)
        ((vfloat *)(out + at))[v] = total[v];
}

static void sum_rows(float *out, const gb_row_sum *sum, int count) {
    const gb_row_sum copy = *sum; /* which the stores cannot change */
    for (int i = 0; i < count; i += CHAINS * LANES) {
        gb_fetch(&copy.ahead, i, CHAINS * LANES);
        sum_rows_at(out, &copy, i);
    }
}

/* The rows do not fit in the first-level cache, so a sum is as slow as its loads. Two share theirs. */
GB_INLINE void sum_rows_twice_at(float *const out[2], const gb_row_sum *sum, ptrdiff_t at) {
    enum {
        WIDE = CHAINS / 2
    };
    vfloat total[2][WIDE], above[WIDE];
    UNROLL
    for (int v = 0; v < WIDE; v++) {
        total[0][v] = total[1][v] = splat(0);
        above[v] = ((const vfloat *)(sum->rows[0] + at))[v];
    }
#pragma GCC unroll 2
    for (int tap = 0; tap < sum->taps; tap++) {
        const vfloat weight = splat(sum->weights[tap]), *below = (const vfloat *)(sum->rows[tap + 1] + at);
        UNROLL
        for (int v = 0; v < WIDE; v++) {
            total[0][v] = fused(weight, above[v], total[0][v]);
            above[v] = below[v];
            total[1][v] = fused(weight, above[v], total[1][v]);
        }
    }
    UNROLL
    for (int i = 0; i < 2 * WIDE; i++) {
        const vfloat *middle = (const vfloat *)(sum->rows[sum->taps / 2 + i / WIDE] + at);
        const vfloat result = total[i / WIDE][i % WIDE];
        ((vfloat *)(out[i / WIDE] + at))[i % WIDE] =
            sum->snap > 0 ? snap_vector(result, middle[i % WIDE], sum->snap) : result;
    }
}

static void sum_rows_twice(float *const out[2], const gb_row_sum *sum, int count) {
    const gb_row_sum copy = *sum;
    for (int i = 0; i < count; i += CHAINS / 2 * LANES) {
        gb_fetch(&copy.ahead, i, CHAINS / 2 * LANES);
        sum_rows_twice_at(out, &copy, i);
    }
}

/* Along a row, taps are a pixel apart and the step between outputs is not 1. So here the lanes are the
 * channels of one pixel, as in ops_running_sums.h. */

/* `count` outputs that share their weights. Only a single output can have zeros among them. */
GB_INLINE void sum_pixels_together(float *out, const float *in, const gb_axis *axis, const float *weights,
                                   ptrdiff_t channels, ptrdiff_t stride, int count) {
    const float *middle = in + axis->taps / 2 * channels;
    pixel_f32 total[CHAINS];
    UNROLL
    for (int i = 0; i < count; i++)
        total[i] = (pixel_f32){0};
    for (int tap = 0; tap < axis->taps; tap++, in += channels) {
        if (count == 1 && weights[tap] == 0)
            continue;
        UNROLL
        for (int i = 0; i < count; i++)
            total[i] = fused_pixel(weights[tap], *(const pixel_f32 *)(in + i * stride), total[i]);
    }
    if (axis->snap > 0) {
        UNROLL
        for (int i = 0; i < count; i++)
            total[i] = snap_pixel(total[i], *(const pixel_f32 *)(middle + i * stride), axis->snap);
    }
    UNROLL
    for (int i = 0; i < count; i++)
        *(pixel_f32 *)(out + i * channels) = total[i];
}

/* Some phases of one cell. */
GB_INLINE void interpolate_cell(float *out, const float *in, const float *weights, int count,
                                ptrdiff_t channels, float snap) {
    pixel_f32 cells[4];
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        cells[tap] = *(const pixel_f32 *)(in + tap * channels);
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count; i++) {
        pixel_f32 total = {0};
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            total = fused_pixel(weights[4 * i + tap], cells[tap], total);
        if (snap > 0)
            total = snap_pixel(total, cells[2], snap);
        *(pixel_f32 *)(out + i * channels) = total;
    }
}

/* Tiles begin on a cell, and the padding takes what the last cell gives beyond them. */
GB_INLINE void interpolate_pixels(float *out, const float *in, const float *weights, int phases, int count,
                                  ptrdiff_t channels, float snap) {
    for (; count > 0; count -= phases, in += channels, out += phases * channels)
        interpolate_cell(out, in, weights, phases <= 8 ? phases : gb_min(phases, count), channels, snap);
}

/* CHAINS outputs of a resize, which each have their own weights. `in` holds the source from `origin` on. */
GB_INLINE void resize_pixels(float *out, const float *in, int origin, const gb_axis *axis, int first,
                             ptrdiff_t channels) {
    const float *weights = gb_axis_weights(axis, first), *pixels[CHAINS];
    pixel_f32 total[CHAINS];
    UNROLL
    for (int i = 0; i < CHAINS; i++) {
        total[i] = (pixel_f32){0};
        pixels[i] = in + (((axis->start + (first + i) * axis->pace) >> 32) - origin) * channels;
    }
    for (ptrdiff_t tap = 0; tap < axis->taps; tap++) {
        UNROLL
        for (ptrdiff_t i = 0; i < CHAINS; i++)
            total[i] = fused_pixel(weights[i * axis->taps + tap],
                                   *(const pixel_f32 *)(pixels[i] + tap * channels), total[i]);
    }
    UNROLL
    for (int i = 0; i < CHAINS; i++)
        *(pixel_f32 *)(out + i * channels) = total[i];
}

static void resize_row(float *out, const float *in, const gb_axis *axis, gb_span outputs,
                       ptrdiff_t channels) {
    const int origin = gb_axis_first(axis, outputs.first);
    int x = outputs.first;
    for (; !axis->skips_zeros && x + CHAINS <= outputs.end; x += CHAINS, out += CHAINS * channels)
        resize_pixels(out, in, origin, axis, x, channels);
    for (; x < outputs.end; x++, out += channels)
        sum_pixels_together(out, in + (gb_axis_first(axis, x) - origin) * channels, axis,
                            gb_axis_weights(axis, x), channels, 0, 1);
}

static void sum_pixels(float *out, const float *in, const gb_axis *given, gb_span outputs, int channels) {
    const gb_axis axis = *given;
    const int phases = 1 << axis.phase_bits, count = gb_span_size(outputs);
    if (axis.pace && axis.border > 0) {
        resize_row(out, in, &axis, outputs, channels);
    } else if (phases == 4 && axis.snap == 0) {
        interpolate_pixels(out, in, axis.weights, 4, count, channels, 0);
    } else if (phases > 1 && axis.snap == 0) {
        interpolate_pixels(out, in, axis.weights, phases, count, channels, 0);
    } else if (phases > 1) {
        interpolate_pixels(out, in, axis.weights, phases, count, channels, axis.snap);
    } else {
        const ptrdiff_t stride = (ptrdiff_t)axis.step * channels;
        ptrdiff_t i = 0;
        for (; axis.border == 0 && i + CHAINS <= count; i += CHAINS)
            sum_pixels_together(out + i * channels, in + i * stride, &axis, axis.weights, channels, stride,
                                CHAINS);
        for (; i < count; i++)
            sum_pixels_together(out + i * channels, in + i * stride, &axis,
                                gb_axis_weights(&axis, outputs.first + (int)i), channels, stride, 1);
    }
}

#endif
