/* Shared with the kernel. A tap's weight is 2 ^ (a[dx] + b[dy] + values[0] * squared colour distance). The
 * table holds a for each column of the window, then b and half the window's width for each row.
 *
 * Sums are of differences from the middle pixel, so flat stays flat. Each row is summed alone, from left to
 * right, so that small weights are not lost against a large total. */
#ifndef GB_LIB_FILTERS_BILATERAL_H
#define GB_LIB_FILTERS_BILATERAL_H

#include "lib/plan/parameters.h"

/* On the GPU, a thread makes this many pixels of a column. */
enum {
    GB_BILATERAL_ROWS = 2
};

typedef struct gb_bilateral_row {
    float exponent, half;
} gb_bilateral_row;

GB_INLINE const gb_bilateral_row *gb_bilateral_rows(const gb_parameters *p) {
    return (const gb_bilateral_row *)(p->table + 2 * p->reach_x + 1);
}

/* Within 1.1e-4, by operations that every backend rounds alike. Adding 1.5 * 2^23 leaves the nearest whole
 * number in a float's low bits, and from there it is shifted into the exponent. */
GB_INLINE float gb_power_of_two(float exponent) {
    const float bounded = exponent > -60.0f ? exponent : -60.0f, shifted = bounded + 12582912.0f;
    const float rest = bounded - (shifted - 12582912.0f);
    float power = __builtin_fmaf(
        __builtin_fmaf(__builtin_fmaf(0.05500893f, rest, 0.24221096f), rest, 0.69328293f), rest, 1.0f);
    unsigned whole, bits;
    __builtin_memcpy(&whole, &shifted, sizeof whole);
    __builtin_memcpy(&bits, &power, sizeof bits);
    bits += whole << 23;
    __builtin_memcpy(&power, &bits, sizeof power);
    return power;
}

/* sums[channels] is that of the weights. The pixel's samples are `step` apart. */
GB_INLINE void gb_bilateral_tap(float *sums, const float *middle, const float *pixel, gb_int64 step,
                                int channels, float in_space, float falloff) {
    float differences[4], distance = 0;
    GB_UNROLL
    for (int c = 0; c < channels; c++) {
        differences[c] = pixel[c * step] - middle[c];
        distance = c == 0 ? differences[c] * differences[c]
                          : __builtin_fmaf(differences[c], differences[c], distance);
    }
    const float weight = gb_power_of_two(__builtin_fmaf(distance, falloff, in_space));
    GB_UNROLL
    for (int c = 0; c < channels; c++)
        sums[c] = __builtin_fmaf(weight, differences[c], sums[c]);
    sums[channels] += weight;
}

#endif
