/* What planners build on. A planner sets the methods and weights of its stages, and gb_plan_complete then
 * fills in sizes and encodings; between stages those are working values, unless it has set a target. Stages
 * that are operations or conversions have theirs from the start. False and NULL mean that there is no memory,
 * or no room for another stage. */
#ifndef GB_LIB_PLAN_PLANNERS_H
#define GB_LIB_PLAN_PLANNERS_H

#include "lib/plan/plan.h"

gb_planner gb_plan_gaussian, gb_plan_mapped_gaussian, gb_plan_box, gb_plan_no_filter;

/* Whatever the output's depth. The `finest` is ten times as exact as 16 bits need. */
bool gb_plan_precise_gaussian(gb_plan *plan, bool finest);

/* Plans a request, and adds its stages, with `source_layer` as their input. The layer that they make is then
 * gb_latest_layer's. Pointers to the plan's stages do not last across this. */
bool gb_plan_add_part(gb_plan *plan, const gb_request *request, gb_planner *planner, int source_layer);

static inline int gb_latest_layer(const gb_plan *plan) {
    return gb_layer_made_by(plan->stage_count - 1);
}

/* Numbers the stages' slots. False if they need too many. */
bool gb_plan_assign_slots(gb_plan *plan);

/* Once the filter's last stage has been added. */
void gb_plan_complete(gb_plan *plan);

/* The same for the stages so far, which others are to follow. */
void gb_plan_complete_so_far(gb_plan *plan);

gb_encoding gb_plan_input_encoding(const gb_plan *plan);
gb_encoding gb_plan_output_encoding(const gb_plan *plan);

/* The same samples, with no curve or weighting between them and their working values. */
gb_encoding gb_plain_encoding(gb_encoding encoding);

/* From the stage before, or from the input, with that many more pixels of the extended image on each side. */
bool gb_plan_add_conversion(gb_plan *plan, gb_encoding from, gb_encoding to, int border_x, int border_y);

/* Its source and its target have the encoding that the stage before leaves, and it reads only its own row. */
gb_stage *gb_plan_add_operation(gb_plan *plan, const gb_operation *operation, int width, int height);

/* An operation that decodes the plan's input and encodes its output by itself. It reads that many pixels
 * around each, of the extended image. */
gb_stage *gb_plan_add_sole_operation(gb_plan *plan, const gb_operation *operation, int reach_x, int reach_y);

/* Has the stage read a layer, which is the input or one that the plan makes, from `top` rows above its own.
 */
gb_side *gb_plan_add_side(const gb_plan *plan, gb_stage *stage, int layer, int top);

gb_stage *gb_plan_add_stage(gb_plan *plan, gb_method method);
gb_stage *gb_plan_add_overlay(gb_plan *plan, gb_method method);

/* Whether the job is 8-bit samples in and out, on one scale and with no curve between. */
static inline bool gb_is_byte_job(const gb_request *request) {
    return request->input_type == GB_U8 && request->output_type == GB_U8 && !request->linear &&
           request->input_max == UINT8_MAX && request->output_max == UINT8_MAX;
}

#endif
