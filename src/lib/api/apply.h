#ifndef GB_LIB_API_APPLY_H
#define GB_LIB_API_APPLY_H

#include "lib/api/context.h"
#include "lib/api/validate.h"

/* Runs a request on whole images. `held` bytes count against the memory limit besides its own. */
bool gb_apply_request(gpublur_context *context, const gb_request *request, gb_window source, gb_window target,
                      gb_place place, size_t held);

bool gb_apply_selection(gpublur_context *context, const gb_job *job, gb_window source, gb_window target);

/* The host memory that those two would need. Each raises `bytes` to that, if it is less. */
bool gb_measure_request(gpublur_context *context, const gb_request *request, size_t *bytes);
bool gb_measure_selection(gpublur_context *context, const gb_job *job, size_t *bytes);

#endif
