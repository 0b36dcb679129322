/* A filter under a selection, in parts: what it asks of a backend, and the whole of it as a GPU's plan. */
#ifndef GB_LIB_FILTERS_MASKED_H
#define GB_LIB_FILTERS_MASKED_H

#include "lib/plan/plan.h"

/* A mean is the first of these over the second. `asked` has the image's edges. */
gb_request gb_weighted_colour_request(gb_request request);
gb_request gb_coverage_request(gb_request request, const gb_request *asked);

/* Any other filter sees all that is around it. */
gb_request gb_surroundings_request(gb_request request);

/* Whether gb_plan_masked can do it: kept pixels are then copies of the input's bytes. */
bool gb_can_plan_masked(const gb_request *request);

/* The request's map is its mask. The CPU has the canvas instead, which gives the same bytes. */
gb_planner gb_plan_masked;

#endif
