#include <math.h>
#include <stdlib.h>

#include "lib/filters/filters.h"
#include "lib/filters/masked.h"
#include "lib/plan/planners.h"

extern gb_planner gb_plan_unsharp, gb_plan_median, gb_plan_bilateral, gb_plan_sobel, gb_plan_motion,
    gb_plan_lens, gb_plan_pixelate, gb_plan_user_kernel, gb_plan_tone, gb_plan_backdrop, gb_plan_shadow,
    gb_plan_glow, gb_plan_highpass, gb_plan_extreme, gb_plan_matrix;

enum {
    SIZED = GB_TAKES_RADIUS | GB_TAKES_RADIUS_Y,
    WINDOWED = SIZED | GB_TAKES_EDGE,
    BELL = WINDOWED | GB_TAKES_SIGMA,
    ANY = GPUBLUR_MAX_RADIUS
};

/* A filter whose cost grows with its radius has a lower limit. */
static const gb_filter_kind KINDS[] = {
    [GPUBLUR_GAUSSIAN] =
        {"gaussian", gb_plan_gaussian, BELL | GB_TAKES_MAP, ANY, .is_mean = true, .reach = 6, {1.5, 8, 40}},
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
    [GPUBLUR_RESIZE] = {"resize", gb_plan_resize, GB_TAKES_SIZE | GB_TAKES_FIT | GB_TAKES_METHOD,
                        .trial_radii = {1}},
    [GPUBLUR_TONE] = {"tone", gb_plan_tone, GB_TAKES_TONE | GB_TAKES_COLOR, .mixes_channels = true,
                      .trial_radii = {1}},
    [GPUBLUR_BACKDROP] = {"backdrop",
                          gb_plan_backdrop,
                          BELL | GB_TAKES_SIZE,
                          ANY,
                          .acts_without_radius = true,
                          .reach = 6,
                          {5}},
    [GPUBLUR_SHADOW] = {"shadow",
                        gb_plan_shadow,
                        SIZED | GB_TAKES_SIGMA | GB_TAKES_OFFSET | GB_TAKES_COLOR,
                        ANY,
                        .acts_without_radius = true,
                        .reach = 6,
                        {2}},
    [GPUBLUR_GLOW] = {"glow",
                      gb_plan_glow,
                      BELL | GB_TAKES_AMOUNT | GB_TAKES_THRESHOLD,
                      ANY,
                      .acts_without_radius = true,
                      .reach = 6,
                      {2}},
    [GPUBLUR_HIGHPASS] =
        {"highpass", gb_plan_highpass, BELL, ANY, .acts_without_radius = true, .reach = 6, {2}},
    [GPUBLUR_ERODE] = {"erode", gb_plan_extreme, WINDOWED, ANY, .whole_radius = true, .reach = 1, {1}},
    [GPUBLUR_DILATE] = {"dilate", gb_plan_extreme, WINDOWED, ANY, .whole_radius = true, .reach = 1, {9}},
    [GPUBLUR_MATRIX] = {"matrix", gb_plan_matrix, GB_TAKES_EDGE | GB_TAKES_WEIGHTS, .trial_radii = {1}},
};

const gb_filter_kind *gb_filter_kind_of(int kind) {
    return kind >= 0 && kind < (int)GB_COUNT(KINDS) ? &KINDS[kind] : NULL;
}

int gb_filter_reach(int kind, double radius, int passes) {
    return ((int)ceil(KINDS[kind].reach * radius) + 1) * gb_max(passes, 1);
}

int gb_request_reach(const gb_request *request, bool vertical) {
    return gb_filter_reach(request->kind, vertical ? request->radius_y : request->radius_x, request->passes) +
           gb_max((vertical ? request->weights_height : request->weights_width) / 2 - 1, 0) +
           abs(vertical ? request->offset_y : request->offset_x);
}

int gb_filter_border(const gpublur_filter *filter, bool vertical) {
    const unsigned takes = KINDS[filter->kind].takes;
    const double radius =
        vertical && filter->flags & GPUBLUR_USE_RADIUS_Y ? filter->radius_y : filter->radius;
    if (takes & GB_TAKES_SIGMA)
        return (int)ceil(3 * radius) +
               (takes & GB_TAKES_OFFSET ? abs(vertical ? filter->offset_y : filter->offset_x) : 0);
    if (takes & GB_TAKES_WEIGHTS)
        return (int)(vertical ? filter->weights_height : filter->weights_width) / 2;
    return takes & GB_TAKES_RADIUS ? (int)ceil(radius) * gb_max((int)filter->passes, 1)
           : takes & GB_TAKES_EDGE ? 1
                                   : 0;
}

void gb_request_scale(gb_request *request, double scale) {
    const bool whole = KINDS[request->kind].whole_radius;
    request->radius_x = whole ? round(request->radius_x * scale) : request->radius_x * scale;
    request->radius_y = whole ? round(request->radius_y * scale) : request->radius_y * scale;
}

bool gb_request_filters(const gb_request *request) {
    return request->user_source || request->radius_x > 0 || request->radius_y > 0 || request->helper ||
           KINDS[request->kind].acts_without_radius || !(KINDS[request->kind].takes & GB_TAKES_RADIUS);
}

bool gb_plan_request(gb_plan *plan) {
    const gb_request *request = &plan->request;
    gb_planner *planner = request->helper == GB_BORDER ? gb_plan_border
                          : request->helper            ? gb_plan_light
                          : request->has_mask          ? gb_plan_masked
                          : request->is_adjoint        ? gb_plan_adjoint
                                                       : KINDS[request->kind].plan;
    if (!(gb_request_filters(request) ? planner : gb_plan_no_filter)(plan))
        return false;
    gb_plan_complete(plan);
    return !request->dither || gb_plan_dither(plan);
}
