/* The checks of validate.h, for tensors. */
#ifndef GB_LIB_API_VALIDATE_TENSOR_H
#define GB_LIB_API_VALIDATE_TENSOR_H

#include "lib/api/chain.h"

typedef struct gb_tensor_job {
    gpublur_tensor input, output;
    gpublur_batch batch; /* its radii_y is filled in where `radii` serves both axes */
    bool keeps_channels_together;
    gb_chain chain; /* for one image, of up to GB_MAX_CHANNELS; with the largest of the radii */
} gb_tensor_job;

bool gb_read_tensor_job(gb_tensor_job *job, const gpublur_filter *filter, const gpublur_tensor *input,
                        const gpublur_tensor *output, const gpublur_batch *batch, gb_error *error);

#endif
