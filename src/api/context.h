/* What a gpublur_context holds. */
#ifndef GB_API_CONTEXT_H
#define GB_API_CONTEXT_H

#include "api/dispatch.h"

struct gpublur_context {
    gpublur_options options;
    gb_error error;
    gb_plan *plan; /* the latest, since a batch of images tends to repeat it */
    gb_dispatcher dispatcher;
    size_t memory_bytes; /* of the latest job */
};

/* The caller releases the plan. NULL on failure. */
gb_plan *gb_context_plan(gpublur_context *context, const gb_request *request);

/* Fails if a job that allocates this much would pass max_memory. */
bool gb_context_allows(gpublur_context *context, size_t bytes);

#endif
