/* Opens a GPU, either at once or on a thread of its own while the CPU gets on with the work. */
#ifndef GB_LIB_API_STARTER_H
#define GB_LIB_API_STARTER_H

#include <stdatomic.h>

#include "lib/backends/backend.h"
#include "os/thread.h"

/* All zeros if there is none. */
typedef struct gb_open_backend {
    const gb_backend *backend;
    gb_instance *instance;
} gb_open_backend;

/* The GPU backend that the options name, or else the first of the table that opens. The error then gives each
 * one's reason. */
gb_open_backend gb_open_gpu(const gpublur_options *options, gb_error *error);
void gb_close_backend(gb_open_backend *open);

typedef struct gb_starter {
    bool running; /* begun, and not yet collected */
    atomic_bool finished;
    gb_thread thread;
    gpublur_options options;
    gb_plan *plan;
    gb_open_backend gpu;
    gb_error error;
} gb_starter;

/* Also loads the kernels for `plan`. False if the thread cannot start. */
bool gb_starter_begin(gb_starter *starter, const gpublur_options *options, gb_plan *plan);

static inline bool gb_starter_is_ready(const gb_starter *starter) {
    return starter->running && atomic_load(&starter->finished);
}

/* Waits for a running starter, as one must before the process ends: exiting while a thread is inside the
 * driver can crash. */
gb_open_backend gb_starter_collect(gb_starter *starter, gb_error *error);

#endif
