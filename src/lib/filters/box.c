/* Chooses how a box is computed. */
#include <math.h>

#include "lib/plan/planners.h"
#include "lib/plan/weights.h"

/* Up to here a float convolution is faster than running sums in double. */
static const double CONVOLUTION_RADIUS_LIMIT = 8;

/* A float of 2 has steps of 2^-22, so adding it puts integer-scale values on that grid. They are below
 * 2^16 and a window has fewer than 2^14.3 of them, so a sum needs 52.3 of a double's 53 bits. Float
 * samples that are bound for integers get a grid of 2^-25, which is exact up to a magnitude of 2^13.
 * Float to float has no promise of equal bytes, and must not lose small values. */
static float settle_for(const gb_request *request) {
    if (request->input_type != GB_F32)
        return 2;
    return request->output_type != GB_F32 || request->is_repeatable ? 0.5F : 0;
}

static gb_box running_mean(const gb_request *request, int size, double radius) {
    return (gb_box){.fraction = radius - floor(radius),
                    .gain = 1 / (2 * radius + 1),
                    .size = size,
                    .radius = (int)radius,
                    .edge = request->edge,
                    .settle = settle_for(request)};
}

static gb_method precise_method(const gb_request *request) {
    return fmax(request->radius_x, request->radius_y) <= CONVOLUTION_RADIUS_LIMIT ? GB_METHOD_FLOAT
                                                                                  : GB_METHOD_BOX;
}

static bool add_axes(gb_stage *stage, const gb_request *request) {
    if (!stage)
        return false;
    if (!gb_stage_is_box(stage))
        return gb_axis_box(&stage->x, request->width, request->edge, request->radius_x) &&
               gb_axis_box(&stage->y, request->height, request->edge, request->radius_y);
    stage->box_x = running_mean(request, request->width, request->radius_x);
    stage->box_y = running_mean(request, request->height, request->radius_y);
    if (stage->method == GB_METHOD_BYTE_BOX)
        stage->box_x.gain = stage->box_y.gain = 1;
    return true;
}

/* A column's sum passes through a float, and the window's through a 32-bit integer. */
static bool fits_byte_box(const gb_request *request) {
    const double area = (2 * request->radius_x + 1) * (2 * request->radius_y + 1);
    return gb_is_byte_job(request) && request->passes == 1 && area * UINT8_MAX <= INT32_MAX &&
           request->radius_x == floor(request->radius_x) && request->radius_y == floor(request->radius_y);
}

bool gb_plan_box(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (fits_byte_box(request))
        return add_axes(gb_plan_add_stage(plan, GB_METHOD_BYTE_BOX), request) &&
               (!request->weighted || add_axes(gb_plan_add_overlay(plan, precise_method(request)), request));
    for (int pass = 0; pass < request->passes; pass++)
        if (!add_axes(gb_plan_add_stage(plan, precise_method(request)), request))
            return false;
    return true;
}
