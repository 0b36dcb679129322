#include <math.h>

#include "lib/filters/filters.h"
#include "lib/plan/planners.h"

extern gb_planner gb_plan_unsharp, gb_plan_median, gb_plan_bilateral, gb_plan_sobel, gb_plan_motion,
    gb_plan_lens, gb_plan_pixelate, gb_plan_user_kernel;

enum {
    SIZED = GB_TAKES_RADIUS | GB_TAKES_RADIUS_Y,
    WINDOWED = SIZED | GB_TAKES_EDGE,
    BELL = WINDOWED | GB_TAKES_SIGMA,
    ANY = GPUBLUR_MAX_RADIUS
};

/* A filter whose cost grows with its radius has a lower limit. */
static const gb_filter_kind KINDS[] = {
    [GPUBLUR_GAUSSIAN] = {"gaussian", gb_plan_gaussian, BELL, ANY, .is_mean = true, .reach = 6, {1.5, 8, 40}},
    [GPUBLUR_BOX] =
        {"box", gb_plan_box, WINDOWED | GB_TAKES_PASSES, ANY, .is_mean = true, .reach = 1, {3, 2.5, 20}},
    [GPUBLUR_UNSHARP] =
        {"unsharp", gb_plan_unsharp, BELL | GB_TAKES_AMOUNT | GB_TAKES_THRESHOLD, ANY, .reach = 6, {2}},
    [GPUBLUR_MEDIAN] = {"median", gb_plan_median, WINDOWED, 127, .whole_radius = true, .reach = 1, {1, 5}},
    [GPUBLUR_BILATERAL] = {"bilateral",
                           gb_plan_bilateral,
                           BELL | GB_TAKES_RANGE,
                           32,
                           .mixes_channels = true,
                           .reach = 6,
                           {1.5}},
    [GPUBLUR_SOBEL] = {"sobel", gb_plan_sobel, .takes = GB_TAKES_EDGE, .trial_radii = {1}},
    [GPUBLUR_MOTION] = {"motion",
                        gb_plan_motion,
                        GB_TAKES_RADIUS | GB_TAKES_EDGE | GB_TAKES_ANGLE,
                        1000,
                        .is_mean = true,
                        .reach = 1,
                        {6}},
    [GPUBLUR_LENS] = {"lens", gb_plan_lens, WINDOWED, 500, .is_mean = true, .reach = 1, {4}},
    [GPUBLUR_PIXELATE] = {"pixelate", gb_plan_pixelate, SIZED, ANY, .whole_radius = true, .is_mean = true,
                          .trial_radii = {7}},
    [GPUBLUR_REDACT] = {"redact", .takes = GB_TAKES_COLOR},
    [GPUBLUR_KERNEL] = {"kernel", gb_plan_user_kernel, GB_TAKES_RADIUS | GB_TAKES_EDGE, ANY,
                        .needs_source = true},
};

const gb_filter_kind *gb_filter_kind_of(int kind) {
    return kind >= 0 && kind < (int)GB_COUNT(KINDS) ? &KINDS[kind] : NULL;
}

int gb_filter_reach(int kind, double radius, int passes) {
    return ((int)ceil(KINDS[kind].reach * radius) + 1) * gb_max(passes, 1);
}

void gb_request_scale(gb_request *request, double scale) {
    const bool whole = KINDS[request->kind].whole_radius;
    request->radius_x = whole ? round(request->radius_x * scale) : request->radius_x * scale;
    request->radius_y = whole ? round(request->radius_y * scale) : request->radius_y * scale;
}

bool gb_request_filters(const gb_request *request) {
    return request->user_source || request->radius_x > 0 || request->radius_y > 0 ||
           !(KINDS[request->kind].takes & GB_TAKES_RADIUS);
}

bool gb_plan_request(gb_plan *plan) {
    const gb_request *request = &plan->request;
    gb_planner *planner = request->is_adjoint ? gb_plan_adjoint : KINDS[request->kind].plan;
    if (!(gb_request_filters(request) ? planner : gb_plan_no_filter)(plan))
        return false;
    gb_plan_complete(plan);
    return !request->dither || gb_plan_dither(plan);
}
