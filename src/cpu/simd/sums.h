/* The weighted sums of GB_METHOD_FLOAT. */
#ifndef GB_CPU_SIMD_SUMS_H
#define GB_CPU_SIMD_SUMS_H

#include "cpu/simd/vector.h"

/* Two FMA units with a latency of four cycles need eight independent sums. */
enum { CHAINS = 8 };

/* Without centring the centre is 0, which the compiler knows that it can subtract for free, but not add. */
#define UNCENTRE(total, centre, centred) ((centred) ? (total) + (centre) : (total) - (centre))

GB_INLINE void sum_rows_at(float *out, const gb_row_sum *sum, ptrdiff_t at, int vectors, bool centred) {
    vfloat total[CHAINS], centre[CHAINS];
    UNROLL
    for (int v = 0; v < vectors; v++) {
        total[v] = splat(0);
        centre[v] = splat(0);
        if (centred)
            centre[v] = ((const vfloat *)(sum->centre + at))[v];
    }
    for (int tap = 0; tap < sum->taps; tap++) {
        const vfloat weight = splat(sum->weights[tap]), *row = (const vfloat *)(sum->rows[tap] + at);
        UNROLL
        for (int v = 0; v < vectors; v++)
            total[v] = fused(weight, row[v] - centre[v], total[v]);
    }
    UNROLL
    for (int v = 0; v < vectors; v++)
        ((vfloat *)(out + at))[v] = UNCENTRE(total[v], centre[v], centred);
}

/* Interpolation has so few taps that keeping them in registers is worth a loop of its own. */
static void sum_four_rows(float *out, const gb_row_sum *sum, int count) {
    const float *rows[4];
    vfloat weights[4];
    UNROLL
    for (int tap = 0; tap < 4; tap++) {
        rows[tap] = sum->rows[tap];
        weights[tap] = splat(sum->weights[tap]);
    }
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        vfloat total = splat(0);
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            total = fused(weights[tap], *(const vfloat *)(rows[tap] + i), total);
        *(vfloat *)(out + i) = total;
    }
}

static void sum_rows(float *out, const gb_row_sum *sum, int count) {
    const gb_row_sum copy = *sum;
    /* Centred sums hold twice the registers, and AVX2 has only sixteen. */
    const int centred_chains = LANES == 8 ? 6 : CHAINS;
    if (copy.centre)
        for (int i = 0; i < count; i += centred_chains * LANES)
            sum_rows_at(out, &copy, i, centred_chains, true);
    else if (copy.taps == 4)
        sum_four_rows(out, &copy, count);
    else
        for (int i = 0; i < count; i += CHAINS * LANES)
            sum_rows_at(out, &copy, i, CHAINS, false);
}

/* Along a row, taps are a pixel apart and the step between outputs is not 1. So here the lanes are the
 * channels of one pixel, as in ops_running_sums.h. */

/* `count` outputs that share their weights, each `stride` samples on from the one before. */
GB_INLINE void sum_pixels_together(float *out, const float *in, const float *weights, int taps, ptrdiff_t channels,
                                   ptrdiff_t stride, int count, bool centred) {
    pixel_f32 total[CHAINS], centre[CHAINS];
    UNROLL
    for (int i = 0; i < count; i++) {
        total[i] = (pixel_f32){0};
        centre[i] = centred ? *(const pixel_f32 *)(in + i * stride + taps / 2 * channels) : (pixel_f32){0};
    }
    for (int tap = 0; tap < taps; tap++, in += channels) {
        if (count == 1 && weights[tap] == 0)
            continue;
        UNROLL
        for (int i = 0; i < count; i++)
            total[i] = fused_pixel(weights[tap], *(const pixel_f32 *)(in + i * stride) - centre[i], total[i]);
    }
    UNROLL
    for (int i = 0; i < count; i++)
        *(pixel_f32 *)(out + i * channels) = UNCENTRE(total[i], centre[i], centred);
}

GB_INLINE void interpolate_pixels(float *out, const float *in, gb_axis axis, gb_span outputs, ptrdiff_t channels,
                                  bool centred) {
    const int phases = 1 << axis.phase_bits;
    for (int x = outputs.first; x < outputs.end; in += channels) {
        const pixel_f32 centre = centred ? *(const pixel_f32 *)(in + 2 * channels) : (pixel_f32){0};
        pixel_f32 cells[4];
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            cells[tap] = *(const pixel_f32 *)(in + tap * channels) - centre;
        const float *weights = axis.weights + (ptrdiff_t)(x & (phases - 1)) * 4;
        for (const int end = gb_min((x | (phases - 1)) + 1, outputs.end); x < end; x++, weights += 4) {
            pixel_f32 total = {0};
            UNROLL
            for (int tap = 0; tap < 4; tap++)
                total = fused_pixel(weights[tap], cells[tap], total);
            *(pixel_f32 *)out = UNCENTRE(total, centre, centred);
            out += channels;
        }
    }
}

GB_INLINE void sum_pixels_as(float *out, const float *in, gb_axis axis, gb_span outputs, ptrdiff_t channels,
                             bool centred) {
    const ptrdiff_t stride = axis.step * channels;
    const int together = centred ? CHAINS / 2 : CHAINS;
    int x = outputs.first;
    if (axis.border == 0) /* decimation, which has no zero weights */
        for (; x + together <= outputs.end; x += together, out += together * channels, in += together * stride)
            sum_pixels_together(out, in, axis.weights, axis.taps, channels, stride, together, centred);
    for (; x < outputs.end; x++, out += channels, in += stride)
        sum_pixels_together(out, in, gb_axis_weights(&axis, x), axis.taps, channels, stride, 1, centred);
}

static void sum_pixels(float *out, const float *in, const gb_axis *axis, gb_span outputs, int channels) {
    if (axis->phase_bits > 0 && axis->centred)
        interpolate_pixels(out, in, *axis, outputs, channels, true);
    else if (axis->phase_bits > 0)
        interpolate_pixels(out, in, *axis, outputs, channels, false);
    else if (axis->centred)
        sum_pixels_as(out, in, *axis, outputs, channels, true);
    else
        sum_pixels_as(out, in, *axis, outputs, channels, false);
}

#endif
