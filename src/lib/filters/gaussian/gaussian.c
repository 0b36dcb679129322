/* Chooses how a Gaussian is computed. tests/lib/filters/test_error_bound.c checks the constants. */
#include <math.h>

#include "lib/plan/planners.h"
#include "lib/plan/weights.h"

/* Cuts at 3.5 sigma and 4.5 sigma. The worst error per axis is then 7.5e-4 and 4e-5 of full scale. */
static const gb_precision BYTE_PRECISION = {.tail = 4.7e-4, .sigma_per_cell = 1.5};
static const gb_precision FINE_PRECISION = {.tail = 6.8e-6, .sigma_per_cell = 2.75};
static const gb_precision FINEST_PRECISION = {.tail = 5e-7, .sigma_per_cell = 6};

/* From here on, 8-bit images go by the coarse grid. */
static const double FIXED_SIGMA_LIMIT = 6;

static bool add_direct_axes(gb_stage *stage, const gb_request *request, gb_precision precision) {
    return stage &&
           gb_axis_gaussian(&stage->x, request->width, request->edge, request->radius_x, precision.tail) &&
           gb_axis_gaussian(&stage->y, request->height, request->edge, request->radius_y, precision.tail);
}

static bool add_fixed_axes(gb_stage *stage, const gb_request *request) {
    if (!add_direct_axes(stage, request, BYTE_PRECISION))
        return false;
    gb_axis_round_to_fixed(&stage->x);
    gb_axis_round_to_fixed(&stage->y);
    return true;
}

/* With the very same weights, a pixel that the stage finds opaque is opaque in its overlay. */
static bool plan_fixed(gb_plan *plan) {
    const gb_request *request = &plan->request;
    return add_fixed_axes(gb_plan_add_stage(plan, GB_METHOD_FIXED), request) &&
           (!request->weighted || add_fixed_axes(gb_plan_add_overlay(plan, GB_METHOD_FLOAT), request));
}

static bool plan_multirate(gb_plan *plan, gb_precision precision) {
    const gb_request *request = &plan->request;
    gb_stage *decimate = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    gb_stage *blur = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    gb_stage *interpolate = gb_plan_add_stage(plan, GB_METHOD_FLOAT_ROWS_FIRST);
    if (!interpolate)
        return false;
    const gb_multirate x = {&decimate->x, &blur->x, &interpolate->x};
    const gb_multirate y = {&decimate->y, &blur->y, &interpolate->y};
    return gb_axis_multirate(x, request->width, request->edge, request->radius_x, precision) &&
           gb_axis_multirate(y, request->height, request->edge, request->radius_y, precision);
}

bool gb_plan_precise_gaussian(gb_plan *plan, bool finest) {
    const gb_request *request = &plan->request;
    const gb_precision precision = finest ? FINEST_PRECISION : FINE_PRECISION;
    if (gb_multirate_cell(fmax(request->radius_x, request->radius_y), precision) > 1)
        return plan_multirate(plan, precision);
    return add_direct_axes(gb_plan_add_stage(plan, GB_METHOD_FLOAT), request, precision);
}

bool gb_plan_gaussian(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (!gb_is_byte_job(request))
        return gb_plan_precise_gaussian(plan, false);
    return fmax(request->radius_x, request->radius_y) < FIXED_SIGMA_LIMIT
               ? plan_fixed(plan)
               : plan_multirate(plan, BYTE_PRECISION);
}
