/* Queues a batch on its stream. Nothing in device memory is kept from one call to the next, so streams share
 * nothing, and a CUDA graph that captures a call owns all that it needs. */
#ifndef GB_LIB_BACKENDS_CUDA_BATCH_H
#define GB_LIB_BACKENDS_CUDA_BATCH_H

#include "lib/backends/cuda/tuned.h"
#include "lib/backends/gpu/program.h"
#include "lib/plan/batch.h"

/* A grid has no more rows. */
enum {
    GB_MAX_IMAGES = 65535
};

typedef struct gb_batch_job {
    gb_device *device;
    gb_program *program; /* as room to prepare launches in */
    const gb_batch *batch;
    uint64_t disable;
    /* Images with radii below this are short convolutions, which need no plan, and share their launches
     * whatever their radii. It is negative if there can be none. */
    double short_limit;
} gb_batch_job;

bool gb_queue_batch(gb_batch_job *job);

/* Sets the job's short_limit. */
bool gb_find_short_limit(gb_batch_job *job);
bool gb_is_short(const gb_batch_job *job, int image);
bool gb_queue_short_images(const gb_batch_job *job);

#endif
