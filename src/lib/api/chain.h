/* From a caller's chain of filters to requests, each with the size and the samples that it gets and gives. */
#ifndef GB_LIB_API_CHAIN_H
#define GB_LIB_API_CHAIN_H

#include "lib/api/validate.h"

/* A step may have a helper on either side, and a border. */
enum {
    GB_MAX_JOBS = 3 * GPUBLUR_MAX_STEPS + 1
};

typedef struct gb_chain {
    gpublur_image input, output;
    gb_window maps[GB_INPUT_LAYER];
    int count;
    gb_job steps[GB_MAX_JOBS];
} gb_chain;

/* gb_read_filter, whose error names the step if there are several. `index` counts from 0. */
bool gb_read_step(gpublur_filter *filter, const gpublur_filter *given, int index, gb_error *error);

/* Checks all but the images' pixels and strides. */
bool gb_read_chain(gb_chain *chain, const gpublur_filter *filter, const gpublur_image *input,
                   const gpublur_image *output, gb_error *error);

bool gb_chain_has_selection(const gb_chain *chain);

/* Whether the step has a mask that a GPU can mix by itself. No other selection gets into device memory. */
bool gb_mask_suits_gpu(const gb_job *job);

/* With only what does not depend on the image. */
gb_request gb_request_of_filter(const gpublur_filter *filter);

/* From the size of a step's input to that of its output. It also puts the radii into pixels. */
bool gb_resize_by_step(gpublur_filter *filter, int *width, int *height, gb_error *error);

/* Whether one size could be the other, scaled and rounded. */
bool gb_have_same_proportions(int width, int height, int other_width, int other_height);

#endif
