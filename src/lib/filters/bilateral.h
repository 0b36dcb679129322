/* Shared with the kernel. A tap's weight is (1/2) ^ (its exponent + values[0] * squared colour distance).
 *
 * The window is taken in rings, from the middle outwards, and a pixel stops after the first ring beyond which
 * nothing could move it by more than is allowed. Where a pixel is like its neighbours, that is half the
 * window.
 *
 * Sums are of differences from the middle pixel, so flat stays flat. Each ring is summed alone, so that small
 * weights are not lost against a large total. */
#ifndef GB_LIB_FILTERS_BILATERAL_H
#define GB_LIB_FILTERS_BILATERAL_H

#include "lib/plan/parameters.h"

/* Taps come in runs down a column. On the GPU a thread makes a few pixels of a column, which share a run's
 * loads. */
enum {
    GB_BILATERAL_RUN = 3,
    GB_BILATERAL_ROWS = 4,
    GB_BILATERAL_WIDTH = 32
};

/* Marks a tap that is no part of the window. */
#define GB_BILATERAL_NO_TAP (-1.0f)

/* The table is a list of rings, each followed by its runs. */
typedef struct gb_bilateral_ring {
    int runs;
    float beyond; /* the weight in space of all that lies outside it, over the error that is allowed */
    float unused[2];
} gb_bilateral_ring;

typedef struct gb_bilateral_run {
    short x, y; /* from the corner of the window */
    float exponents[GB_BILATERAL_RUN];
} gb_bilateral_run;

/* Within 1.1e-4, by operations that every backend rounds alike. Adding 1.5 * 2^23 leaves the nearest whole
 * number in a float's low bits, and from there it is shifted into the exponent. */
GB_INLINE float gb_power_of_half(float exponent) {
    /* It is not negative, so its bits sort as it does, with NaN last. That minimum is one instruction
     * anywhere. */
    const unsigned sixty = 0x42700000, bits = gb_float_bits(exponent);
    exponent = gb_float_of_bits(bits < sixty ? bits : sixty);
    const float shifted = 12582912.0f - exponent, rest = (12582912.0f - shifted) - exponent;
    const float power = __builtin_fmaf(
        __builtin_fmaf(__builtin_fmaf(0.05500893f, rest, 0.24221096f), rest, 0.69328293f), rest, 1.0f);
    return gb_float_of_bits(gb_float_bits(power) + (gb_float_bits(shifted) << 23));
}

/* sums[channels] is that of the weights. */
GB_INLINE void gb_bilateral_tap(float *sums, const float *differences, int channels, float in_space,
                                float falloff) {
    float distance = differences[0] * differences[0];
    GB_UNROLL
    for (int c = 1; c < channels; c++)
        distance = __builtin_fmaf(differences[c], differences[c], distance);
    const float weight = gb_power_of_half(__builtin_fmaf(distance, falloff, in_space));
    GB_UNROLL
    for (int c = 0; c < channels; c++)
        sums[c] = __builtin_fmaf(weight, differences[c], sums[c]);
    sums[channels] += weight;
}

/* A tap's colour times its weight for colour is at most values[1]. So taps of weight T in space move a mean m
 * of weight W by at most T (values[1] + |m|) / W. */
GB_INLINE int gb_bilateral_is_settled(const float *totals, int channels, float beyond, float most_pull) {
    float largest = 0;
    GB_UNROLL
    for (int c = 0; c < channels; c++)
        largest = __builtin_fabsf(totals[c]) > largest ? __builtin_fabsf(totals[c]) : largest;
    return beyond * __builtin_fmaf(most_pull, totals[channels], largest) <=
           totals[channels] * totals[channels];
}

/* A mean of bytes is rounded here, and any other by the stage that follows. */
GB_INLINE float gb_bilateral_mean(float middle, float total, float weight, int of_bytes) {
    const float mean = middle + GB_DIVIDE(total, weight);
    return of_bytes ? mean + 0.5f : mean;
}

#endif
