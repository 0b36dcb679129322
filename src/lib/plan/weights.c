/* Plain convolutions. */
#include "lib/plan/weights.h"

#include <math.h>
#include <stdlib.h>

#include "lib/plan/elementary.h"
#include "lib/plan/fixed_point.h"

bool gb_axis_allocate(gb_axis *axis) {
    axis->weights = calloc((size_t)gb_axis_weight_rows(axis) * (size_t)axis->taps, sizeof(float));
    return axis->weights != NULL;
}

static bool allocate_convolution(gb_axis *axis, int size, int edge, int reach) {
    *axis = (gb_axis){
        .source_size = size, .size = size, .taps = 2 * reach + 1, .origin = -reach, .step = 1, .edge = edge};
    return gb_axis_allocate(axis);
}

static double bell(int distance, double sigma) {
    return distance == 0 ? 1 : gb_exp(-0.5 * (distance / sigma) * (distance / sigma));
}

static double bell_total(int reach, double sigma) {
    double total = 1;
    for (int distance = 1; distance <= reach; distance++)
        total += 2 * bell(distance, sigma);
    return total;
}

int gb_gaussian_reach(double sigma, double tail) {
    int reach = (int)ceil(7 * sigma); /* beyond this lies less than 1e-11 */
    double allowance = tail * bell_total(reach, sigma);
    while (reach > 0 && 2 * bell(reach, sigma) <= allowance)
        allowance -= 2 * bell(reach--, sigma);
    return reach;
}

bool gb_axis_gaussian(gb_axis *axis, int size, int edge, double sigma, double tail) {
    const int reach = gb_gaussian_reach(sigma, tail);
    if (!allocate_convolution(axis, size, edge, reach))
        return false;
    const double total = bell_total(reach, sigma);
    for (int i = 0; i < axis->taps; i++)
        axis->weights[i] = (float)(bell(i - reach, sigma) / total);
    return true;
}

bool gb_axis_box(gb_axis *axis, int size, int edge, double radius) {
    const int reach = (int)ceil(radius);
    if (!allocate_convolution(axis, size, edge, reach))
        return false;
    for (int i = 0; i < axis->taps; i++)
        axis->weights[i] = (float)(fmin(radius + 1 - abs(i - reach), 1) / (2 * radius + 1));
    return true;
}

bool gb_axis_identity(gb_axis *axis, int size) {
    return gb_axis_box(axis, size, GB_CLAMP, 0);
}

/* Rounding the running total, not each weight, keeps the sum exact and the response to a step true.
 * Half precision has only the even integers above 2048, and the multiples of 4 above 4096. Only the
 * middle weight can be that large. By symmetry it is even, and making one side's total even makes it
 * a multiple of 4. */
void gb_axis_round_to_fixed(gb_axis *axis) {
    const int reach = axis->taps / 2;
    const bool tall = axis->weights[reach] > 0.49F;
    double total = 0;
    gb_int64 rounded = 0;
    for (int i = 0; i < reach; i++) {
        total += (double)axis->weights[i] * GB_WEIGHT_ONE;
        const gb_int64 next = tall && i == reach - 1 ? 2 * lround(total / 2) : lround(total);
        axis->weights[i] = axis->weights[axis->taps - 1 - i] = (float)(next - rounded) / GB_WEIGHT_ONE;
        rounded = next;
    }
    axis->weights[reach] = (float)(GB_WEIGHT_ONE - 2 * rounded) / GB_WEIGHT_ONE;
}

float gb_settle_within_31_bits(double largest, int count) {
    float settle = 1;
    while (settle <= largest || (largest / settle * 0x1p23 + 1) * count > 0x1p31 - 1)
        settle *= 2;
    return settle;
}
