/* What a gpublur_context holds. */
#ifndef GB_LIB_API_CONTEXT_H
#define GB_LIB_API_CONTEXT_H

#include "base/buffer.h"
#include "lib/api/dispatch.h"
#include "lib/api/row_memory.h"

struct gpublur_context {
    gpublur_options options;
    gb_error error;
    int process; /* that made the latest call */
    gb_plan
        *plans[2]; /* the latest first. A batch tends to repeat one, and a video's planes take turns at two */
    gb_dispatcher dispatcher;
    gb_row_memory spare; /* the latest stream's: faulting in and pinning fresh pages costs more than a blur */
    gb_buffer copies;    /* of a tensor's image, where plans cannot use it as it is */
    size_t memory_bytes; /* of the latest job */
};

/* Begins a call that does work: clears the error, and notices a fork. */
void gb_context_enter(gpublur_context *context);

/* The caller releases the plan. NULL on failure. */
gb_plan *gb_context_plan(gpublur_context *context, const gb_request *steps, int count);

/* Fails if a job that allocates this much would pass max_memory. */
bool gb_context_allows(gpublur_context *context, size_t bytes);

#endif
