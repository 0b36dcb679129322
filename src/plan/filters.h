/* What each filter's planner provides, and what it builds on. A planner sets the methods and weights
 * of its stages; gb_plan_create then fills in sizes and encodings. False means out of memory. */
#ifndef GB_PLAN_FILTERS_H
#define GB_PLAN_FILTERS_H

#include "plan/plan.h"

bool gb_plan_gaussian(gb_plan *plan);
bool gb_plan_box(gb_plan *plan);

gb_stage *gb_plan_add_stage(gb_plan *plan, gb_method method);
gb_stage *gb_plan_add_overlay(gb_plan *plan, gb_method method);

/* Whether the job is 8-bit samples in and out, on one scale and with no curve between. */
static inline bool gb_is_byte_job(const gb_request *request) {
    return request->input_type == GB_U8 && request->output_type == GB_U8 && !request->linear &&
           request->input_max == UINT8_MAX && request->output_max == UINT8_MAX;
}

#endif
