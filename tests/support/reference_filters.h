/* The formulas of docs/filters.md that are not separable, a pixel at a time. */
#ifndef TESTS_SUPPORT_REFERENCE_FILTERS_H
#define TESTS_SUPPORT_REFERENCE_FILTERS_H

#include "support/images.h"

/* Packed samples on a scale of 0 to 1. */
typedef struct true_image {
    double *values;
    int width, height, channels;
    int colours;        /* the channels before alpha */
    double *straight;   /* if the values are weighted by alpha, what they were before; else NULL */
    bool carries_alpha; /* colour is multiplied by it */
    bool is_linear, is_of_floats;
} true_image;

/* All 0. */
true_image new_true_image(const true_image *like, int width, int height);

static inline double *true_pixel(const true_image *image, int x, int y) {
    return image->values + ((size_t)y * image->width + x) * image->channels;
}

/* Which sample stands at a position; -1 beyond a zero edge. */
int extended(int position, int size, int edge);

double vertical_radius(const gpublur_filter *filter);

int vertical_edge(const gpublur_filter *filter);

double srgb_to_light(double value);

/* A channel of the filter's colour, as the image has such values. */
double true_colour(const true_image *image, const gpublur_filter *filter, int c);

/* In place. */
void filter_each_pixel(const true_image *image, const gpublur_filter *filter);

#endif
