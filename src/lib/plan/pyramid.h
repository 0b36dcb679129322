/* The first and the last stage of a wide 8-bit Gaussian. Shared with the kernels, so free of system headers.
 *
 * GB_METHOD_REDUCE takes the image to a grid of 4 pixels a cell, and GB_METHOD_EXPAND brings it back. A cell
 * is a 16-bit sample with 8 fraction bits. The window's weights are so small that a sum down a column fits in
 * 16 bits too, and that is where the work is: a register then holds twice as many sums.
 *
 * - Reduce: v = sum of weight * byte, down 16 rows; cell = (sum of weight * v + 128) >> 8, along the row.
 * - Expand: q = (sum of weight * cell) >> 12, along 4 cells; byte = (sum of weight * q + 160) >> 8, down.
 *
 * q counts quarters of a level. 160 is the half that rounds, and the eighth that q's floor loses on average.
 *
 * Under weighted alpha, a colour's v is gb_reduce_weighted's. The 4x4 pixels that share 16 cells of which any
 * is translucent are expanded with nothing dropped between the passes, and go through gb_expand_weighted. */
#ifndef GB_LIB_PLAN_PYRAMID_H
#define GB_LIB_PLAN_PYRAMID_H

#include "lib/plan/parameters.h"

enum {
    GB_PYRAMID_CELL = 4,
    GB_PYRAMID_TAPS = 16,
    GB_PYRAMID_FULL = 255 << 8,
    GB_EXPAND_SHIFT = 12,
    GB_EXPAND_BIAS = 160
};

/* 0 1 3 8 16 25 35 40, and back again. Every fourth weight sums to 64, which keeps flat images flat. Of such
 * windows this has the least worst error from a sigma of 6 on. */
GB_INLINE unsigned gb_reduce_weight(int tap) {
    return (unsigned)((gb_uint64)0x2823191008030100 >> 8 * gb_min(tap, GB_PYRAMID_TAPS - 1 - tap)) & 255;
}

/* Pixel x reads cells x / 4 + 1 to x / 4 + 4, and its phase is x % 4. */
GB_INLINE unsigned gb_expand_weight(int phase, int cell) {
    return gb_reduce_weight(GB_PYRAMID_CELL * (3 - cell) + phase);
}

/* From the sum of weight * byte * alpha. Where all is opaque this is the plain sum. */
GB_INLINE unsigned gb_reduce_weighted(unsigned sum) {
    return (sum + 127) / 255;
}

/* Turns a pixel's sums of weight * weight * cell into its bytes. */
GB_INLINE void gb_expand_weighted(int *pixel, int channels) {
    const int alpha = (pixel[channels - 1] + (1 << 19)) >> 20;
    const float gain = alpha > 0 ? GB_DIVIDE(255.0f, (float)pixel[channels - 1]) : 0.0f;
    GB_UNROLL
    for (int c = 0; c < channels - 1; c++)
        pixel[c] = gb_min((int)__builtin_fmaf((float)pixel[c], gain, 0.5f), 255);
    pixel[channels - 1] = alpha;
}

#endif
