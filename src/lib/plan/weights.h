/* Builders of the banded matrices. Each allocates axis->weights, and is false when out of memory. */
#ifndef GB_LIB_PLAN_WEIGHTS_H
#define GB_LIB_PLAN_WEIGHTS_H

#include <stdbool.h>

#include "lib/plan/axis.h"

/* What a Gaussian may leave out, and how coarse its grid may be. */
typedef struct gb_precision {
    double tail;           /* the share of the kernel that may be cut off, both sides together */
    double sigma_per_cell; /* the multi-rate method keeps sigma at least this many cells wide */
} gb_precision;

/* Gives an axis whose shape is filled in its weights, all 0. */
bool gb_axis_allocate(gb_axis *axis);

/* The fewest taps on each side that leave out no more than `tail`. */
int gb_gaussian_reach(double sigma, double tail);

bool gb_axis_gaussian(gb_axis *axis, int size, int edge, double sigma, double tail);
bool gb_axis_box(gb_axis *axis, int size, int edge, double radius);
bool gb_axis_identity(gb_axis *axis, int size);

/* Rounds the weights of a symmetric convolution to multiples of 1 / GB_WEIGHT_ONE. */
void gb_axis_round_to_fixed(gb_axis *axis);

/* The three steps of a Gaussian that is computed on a coarser grid. */
typedef struct gb_multirate {
    gb_axis *decimate, *blur, *interpolate;
} gb_multirate;

/* Pixels per cell of the coarse grid: a power of two, and 1 where sigma is too small for a grid. */
int gb_multirate_cell(double sigma, gb_precision precision);

bool gb_axis_multirate(gb_multirate steps, int size, int edge, double sigma, gb_precision precision);

#endif
