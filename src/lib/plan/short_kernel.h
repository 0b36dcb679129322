/* The weights of plain convolutions. Shared with the kernels, so free of system headers: where each image of
 * a batch has its own radius, the GPU makes its weights itself, to the bit as a plan has them.
 *
 * A kernel is symmetric, and half[d] is its weight at distance d. */
#ifndef GB_LIB_PLAN_SHORT_KERNEL_H
#define GB_LIB_PLAN_SHORT_KERNEL_H

#include "base/numbers.h"
#include "lib/plan/fixed_point.h"

/* The share of a Gaussian that may be cut off, both sides together. That is at 3.5 and at 4.5 sigma. */
#define GB_BYTE_TAIL 4.7e-4
#define GB_FINE_TAIL 6.8e-6

/* Below these sigmas a plan is one convolution: for plain bytes, and for all else. */
#define GB_FIXED_SIGMA_LIMIT 6.0
#define GB_FINE_SIGMA_LIMIT 3.7

/* Steps through exp(-d^2 / 2 sigma^2) from d = 0, with two products a step. */
typedef struct gb_bell {
    double value, ratio, ratio_step;
} gb_bell;

/* The first ratio is a series for its 64th root, squared six times. */
GB_INLINE gb_bell gb_bell_start(double sigma) {
    const double x = sigma > 0.11 ? -0.5 / 64 / (sigma * sigma) : 0;
    const double inverses[] = {1.0 / 12, 1.0 / 11, 1.0 / 10, 1.0 / 9, 1.0 / 8, 1.0 / 7,
                               1.0 / 6,  1.0 / 5,  1.0 / 4,  1.0 / 3, 1.0 / 2, 1};
    double ratio = 1;
    for (int i = 0; i < 12; i++)
        ratio = 1 + ratio * (x * inverses[i]);
    for (int i = 0; i < 6; i++)
        ratio *= ratio;
    ratio = sigma > 0.11 ? ratio : 0;
    const gb_bell bell = {1, ratio, ratio * ratio};
    return bell;
}

GB_INLINE double gb_bell_next(gb_bell *bell) {
    bell->value *= bell->ratio;
    bell->ratio *= bell->ratio_step;
    return bell->value;
}

GB_INLINE double gb_bell_total(gb_bell bell, int reach) {
    double total = 1;
    for (int distance = 1; distance <= reach; distance++)
        total += 2 * gb_bell_next(&bell);
    return total;
}

/* The fewest taps on each side that leave out no more than `tail`. Beyond 7 sigma lies less than 1e-11. */
GB_INLINE int gb_gaussian_reach(double sigma, double tail) {
    gb_bell bell = gb_bell_start(sigma);
    const double wanted = (1 - tail) * gb_bell_total(bell, (int)(7 * sigma) + 1);
    double total = 1;
    int reach = 0;
    for (; total < wanted; reach++)
        total += 2 * gb_bell_next(&bell);
    return reach;
}

GB_INLINE void gb_gaussian_weights(float *half, int reach, double sigma) {
    gb_bell bell = gb_bell_start(sigma);
    const double share = 1 / gb_bell_total(bell, reach);
    half[0] = (float)share;
    for (int distance = 1; distance <= reach; distance++)
        half[distance] = (float)(gb_bell_next(&bell) * share);
}

GB_INLINE int gb_box_reach(double radius) {
    return (int)radius + (radius > (int)radius);
}

GB_INLINE void gb_box_weights(float *half, int reach, double radius) {
    const double side = 2 * radius + 1;
    const float whole = (float)(1 / side);
    for (int distance = 0; distance < reach; distance++)
        half[distance] = whole;
    half[reach] = (float)((radius + 1 - reach) / side);
}

/* To multiples of 1 / GB_WEIGHT_ONE. Rounding the running total, not each weight, keeps the sum exact and the
 * response to a step true. Half precision has only the even integers above 2048, and the multiples of 4 above
 * 4096. Only the middle weight can be that large. By symmetry it is even, and making one side's total even
 * makes it a multiple of 4. */
GB_INLINE void gb_round_to_fixed(float *half, int reach) {
    double total = 0;
    int rounded = 0;
    for (int distance = reach; distance > 0; distance--) {
        total += (double)half[distance] * GB_WEIGHT_ONE;
        const int step = half[0] > 0.49f && distance == 1 ? 2 : 1,
                  next = ((int)(2 * total) + step) / (2 * step) * step;
        half[distance] = (float)(next - rounded) / GB_WEIGHT_ONE;
        rounded = next;
    }
    half[0] = (float)(GB_WEIGHT_ONE - 2 * rounded) / GB_WEIGHT_ONE;
}

/* gb_axis.snap for weights that sum to 1. Each addition is off by up to 2^-24 of the sum, at random: this is
 * 14 standard deviations of their total. */
GB_INLINE float gb_snap_for(int taps) {
    return taps > 1 ? __builtin_sqrtf((float)taps) / 2097152 : 0;
}

#endif
