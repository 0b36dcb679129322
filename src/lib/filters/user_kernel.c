/* A user's own filter, which may read any pixel. values[0] is the radius, and values[1] the working value of
 * white. The options are the two edges. */
#include <stdlib.h>
#include <string.h>

#include "cuda/args.h"
#include "lib/filters/support.h"

/* It never runs on the CPU, but streams ask the CPU's method about sizes. */
static const gb_operation USER = {
    "user", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, gb_no_scratch, NULL}};

bool gb_plan_user_kernel(gb_plan *plan) {
    const gb_request *request = &plan->request;
    gb_stage *stage = gb_plan_windowed(plan, &USER, 0, 0, false);
    if (!stage)
        return false;
    stage->y = (gb_axis){.taps = request->height, .step = 0};
    stage->parameters = (gb_parameters){.options = {request->edge, request->edge_y},
                                        .values = {(float)request->radius_x, (float)request->input_max}};
    stage->block = (gb_block_shape){GB_OPERATION_THREADS, GB_WARP, GB_OPERATION_THREADS / GB_WARP, 0};
    plan->needs_cuda = true;
    stage->user_source = strdup(request->user_source);
    return stage->user_source != NULL;
}
