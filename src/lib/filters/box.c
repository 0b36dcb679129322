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

static gb_box running_mean(const gb_request *request, int size, double radius, int edge) {
    return (gb_box){.fraction = radius - floor(radius),
                    .gain = 1 / (2 * radius + 1),
                    .size = size,
                    .radius = (int)radius,
                    .edge = edge,
                    .settle = settle_for(request),
                    .scale = 1};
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
               gb_axis_box(&stage->y, request->height, request->edge_y, request->radius_y);
    stage->box_x = running_mean(request, request->width, request->radius_x, request->edge);
    stage->box_y = running_mean(request, request->height, request->radius_y, request->edge_y);
    return true;
}

/* ---- In 32-bit integers ---- */

/* The grids keep 19 bits of a sample or more up to here, which is what 16-bit and linear samples need. */
static const double GRID_RADIUS_LIMIT = 1023;

/* Without `grids` it is a box of plain bytes. */
static bool add_integer_axes(gb_stage *stage, const gb_request *request, bool grids) {
    if (!add_axes(stage, request))
        return false;
    gb_box *x = &stage->box_x, *y = &stage->box_y;
    const int rows = 2 * y->radius + 1;
    const double largest = request->input_type == GB_U8 ? UINT8_MAX : UINT16_MAX;
    x->gain = y->gain = 1;
    x->scale = grids ? 1.0F / (float)gb_box_area(stage) : 1;
    x->settle = grids ? gb_settle_within_31_bits(largest * rows, 2 * x->radius + 1) : 0;
    y->settle = !grids ? 0 : request->input_type == GB_U8 ? gb_settle_within_31_bits(largest, rows) : 0x1p23F;
    return true;
}

static bool plan_bytes(gb_plan *plan, bool grids_suffice) {
    const gb_request *request = &plan->request;
    if (!add_integer_axes(gb_plan_add_stage(plan, GB_METHOD_INTEGER_BOX), request, false))
        return false;
    if (!request->weighted)
        return true;
    return grids_suffice ? add_integer_axes(gb_plan_add_overlay(plan, GB_METHOD_INTEGER_BOX), request, true)
                         : add_axes(gb_plan_add_overlay(plan, GB_METHOD_BOX), request);
}

bool gb_plan_box(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const double area = (2 * request->radius_x + 1) * (2 * request->radius_y + 1);
    const bool whole = request->passes == 1 && request->radius_x == floor(request->radius_x) &&
                       request->radius_y == floor(request->radius_y) && request->input_type != GB_F32 &&
                       request->input_type == request->output_type &&
                       request->input_max == request->output_max;
    const bool grids_suffice = fmax(request->radius_x, request->radius_y) <= GRID_RADIUS_LIMIT;
    if (whole && gb_is_byte_job(request) && area * UINT8_MAX <= INT32_MAX)
        return plan_bytes(plan, grids_suffice);
    /* Faint alpha, or 16 bits of dark linear light, would need finer grids to keep a flat colour as it is. */
    if (whole && grids_suffice && !request->weighted &&
        request->input_type == (request->linear ? GB_U8 : GB_U16))
        return add_integer_axes(gb_plan_add_stage(plan, GB_METHOD_INTEGER_BOX), request, true);
    for (int pass = 0; pass < request->passes; pass++)
        if (!add_axes(gb_plan_add_stage(plan, precise_method(request)), request))
            return false;
    return true;
}
