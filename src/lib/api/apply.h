#ifndef GB_LIB_API_APPLY_H
#define GB_LIB_API_APPLY_H

#include "lib/api/chain.h"
#include "lib/api/context.h"

/* These three work on whole images. `held` bytes count against the memory limit besides their own. */
bool gb_apply_chain(gpublur_context *context, const gb_chain *chain, gb_window source, gb_window target,
                    size_t held);

/* The work has its windows and their place. */
bool gb_apply_steps(gpublur_context *context, const gb_request *steps, int count, gb_work work, size_t held);

bool gb_apply_selection(gpublur_context *context, const gb_job *job, gb_window source, gb_window target,
                        size_t held);

/* The host memory that the last two would need. Each raises `bytes` to that, if it is less. */
bool gb_measure_steps(gpublur_context *context, const gb_request *steps, int count, size_t *bytes);
bool gb_measure_selection(gpublur_context *context, const gb_job *job, size_t *bytes);

#endif
