/* Starts the GPU on a thread of its own, while the CPU gets on with the work. */
#ifndef GB_API_GPU_STARTER_H
#define GB_API_GPU_STARTER_H

#include <stdatomic.h>

#include "base/thread.h"
#include "cuda/gpu.h"

typedef struct gb_gpu_starter {
    bool running; /* begun, and not yet collected */
    atomic_bool finished;
    pthread_t thread;
    gpublur_options options;
    gb_plan *plan;
    gb_gpu *gpu;
    gb_error error;
} gb_gpu_starter;

/* Also loads the kernels for `plan`. False if the thread cannot start. */
bool gb_gpu_starter_begin(gb_gpu_starter *starter, const gpublur_options *options, gb_plan *plan);

static inline bool gb_gpu_starter_is_ready(const gb_gpu_starter *starter) {
    return starter->running && atomic_load(&starter->finished);
}

/* Waits for a running starter, as one must before the process ends: exiting while a thread is inside
 * the driver can crash. NULL on failure. */
gb_gpu *gb_gpu_starter_collect(gb_gpu_starter *starter, gb_error *error);

#endif
