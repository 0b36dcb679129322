/* Builders of the banded matrices. Each allocates axis->weights, and is false when out of memory. */
#ifndef GB_LIB_PLAN_WEIGHTS_H
#define GB_LIB_PLAN_WEIGHTS_H

#include <stdbool.h>

#include "lib/plan/axis.h"
#include "lib/plan/short_kernel.h"

/* Gives an axis whose shape is filled in its weights, all 0. */
bool gb_axis_allocate(gb_axis *axis);

bool gb_axis_gaussian(gb_axis *axis, int size, int edge, double sigma, double tail);
bool gb_axis_box(gb_axis *axis, int size, int edge, double radius);
bool gb_axis_identity(gb_axis *axis, int size);

/* Rounds the weights of a symmetric convolution to multiples of 1 / GB_WEIGHT_ONE. */
void gb_axis_round_to_fixed(gb_axis *axis);

/* Replaces a symmetric convolution with clamped or mirrored edges by its transpose. */
bool gb_axis_transpose(gb_axis *axis);

/* The gb_box.settle of the finest grid on which `count` values of up to `largest` sum to less than 2^31
 * steps. */
float gb_settle_within_31_bits(double largest, int count);

#endif
