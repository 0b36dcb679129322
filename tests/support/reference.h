/* The true filter, in float64. It shares no code with the product. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "support/reference_filters.h"

/* Adds to weights[0] to weights[size - 1] how much each sample counts for one output of one pass. */
void add_true_weights(double *weights, int size, int output, int kind, double radius, int edge);

/* The packed result on a scale of 0 to 1. The caller frees it. It is not clipped, and NaN where there is more
 * than one right answer. A selection has a mask, or rectangles without a feather; for pixelate only a mask.
 */
double *true_result(const gpublur_filter *filter, const gpublur_image *input);

/* These two are of one step. */
bool is_weighted(const gpublur_filter *filter, const gpublur_image *input);
bool is_linear(const gpublur_filter *filter, const gpublur_image *input);

#endif
