/* The formulas of docs/filters.md that are not separable, a pixel at a time. */
#ifndef TESTS_SUPPORT_REFERENCE_FILTERS_H
#define TESTS_SUPPORT_REFERENCE_FILTERS_H

#include "support/images.h"

/* Packed samples on a scale of 0 to 1. */
typedef struct true_image {
    double *values;
    int width, height, channels;
    int colours;      /* the channels before alpha */
    double *straight; /* if the values are weighted by alpha, what they were before; else NULL */
} true_image;

/* Which sample stands at a position; -1 beyond a zero edge. */
int extended(int position, int size, int edge);

double vertical_radius(const gpublur_filter *filter);

/* In place, for any kind from GPUBLUR_MEDIAN to GPUBLUR_PIXELATE. */
void filter_each_pixel(const true_image *image, const gpublur_filter *filter);

#endif
