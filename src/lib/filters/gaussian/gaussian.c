/* Chooses how a Gaussian is computed. tests/lib/filters/test_error_bound.c checks the constants. */
#include <math.h>

#include "lib/filters/gaussian/grid.h"
#include "lib/plan/planners.h"
#include "lib/plan/pyramid.h"

/* What a Gaussian may leave out, and how coarse its grid may be. */
typedef struct precision {
    double tail;         /* the share of the kernel that may be cut off, both sides together */
    double cell_from[4]; /* the least sigma for a cell of 2, 4, 8 and 16 pixels */
    bool tuned_windows;
} precision;

/* With the first two, the worst error per axis is 7.5e-4 and 4e-5 of full
 * scale. */
static const precision BYTE = {GB_BYTE_TAIL, {3, 6, 12, 24}, false};
static const precision FINE = {GB_FINE_TAIL, {GB_FINE_SIGMA_LIMIT, 7.6, 22, 44}, true};
static const precision FINEST = {5e-7, {12, 24, 48, 96}, false};

/* ---- Direct ---- */

static bool add_direct_axes(gb_stage *stage, const gb_request *request, double tail) {
    return stage && gb_axis_gaussian(&stage->x, request->width, request->edge, request->radius_x, tail) &&
           gb_axis_gaussian(&stage->y, request->height, request->edge_y, request->radius_y, tail);
}

static bool add_fixed_axes(gb_stage *stage, const gb_request *request) {
    if (!add_direct_axes(stage, request, BYTE.tail))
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

/* ---- On a grid ---- */

/* Found by minimising the worst error of the whole filter. They allow a sigma of 1.9 cells, where the spline
 * needs 2.75. */
static const double TUNED_WINDOWS[2][8] = {
    {0.0173162, 0.1142883, 0.3296601, 0.5387354},
    {0.0047095, 0.0222053, 0.0636167, 0.1434920, 0.2590560, 0.3941833, 0.5199947, 0.5927425}};

/* The first half of the cubic B-spline, unless there is a better window. */
static void fill_window(double *half, int factor, precision p) {
    for (int tap = 0; tap < 2 * factor; tap++) {
        const double t = 2 - (tap + 0.5) / factor;
        if (p.tuned_windows && factor <= 4)
            half[tap] = TUNED_WINDOWS[factor / 4][tap];
        else
            half[tap] = t < 1 ? (4 - 6 * t * t + 3 * t * t * t) / 6 : (2 - t) * (2 - t) * (2 - t) / 6;
    }
}

/* Beyond 16 pixels a larger cell saves nothing that shows, while the rows that neighbouring workers both have
 * to read grow with it. So it grows further only as the coarse kernel gets long. */
static int cell_for(double sigma, precision p) {
    int cell = 1;
    for (size_t i = 0; i < GB_COUNT(p.cell_from) && sigma >= p.cell_from[i]; i++)
        cell *= 2;
    return sigma > 1024 ? GB_MAX_CELL : sigma >= 192 ? 32 : cell;
}

static gb_axis *axis_of(gb_stage *stage, bool vertical) {
    return vertical ? &stage->y : &stage->x;
}

/* `stages` are the three that decimate, blur and interpolate. */
static bool add_grid_axis(gb_stage *stages, bool vertical, gb_grid *grid, int factor,
                          const gb_request *request, precision p) {
    gb_axis *decimate = axis_of(&stages[0], vertical), *interpolate = axis_of(&stages[2], vertical);
    /* Cells wider than the image would be nearly all overhang, and taking that off would magnify rounding. */
    while (factor > 2 && factor * grid->cell > grid->size)
        factor /= 2;
    double half[2 * GB_MAX_CELL];
    fill_window(half, factor, p);
    return (factor > 1
                ? gb_grid_coarsen(grid, factor, half, decimate, interpolate)
                : gb_axis_identity(decimate, grid->cells) && gb_axis_identity(interpolate, grid->cells)) &&
           gb_grid_blur(grid, axis_of(&stages[1], vertical), gb_request_edge(request, vertical),
                        vertical ? request->radius_y : request->radius_x, p.tail);
}

/* Returns the first of the three. */
static gb_stage *add_grid_stages(gb_plan *plan) {
    gb_stage *decimate = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    return gb_plan_add_stage(plan, GB_METHOD_FLOAT_ROWS_FIRST) ? decimate : NULL;
}

static bool plan_multirate(gb_plan *plan, precision p) {
    const gb_request *request = &plan->request;
    gb_stage *stages = add_grid_stages(plan);
    gb_grid x = gb_grid_of_pixels(request->width), y = gb_grid_of_pixels(request->height);
    return stages && add_grid_axis(stages, false, &x, cell_for(request->radius_x, p), request, p) &&
           add_grid_axis(stages, true, &y, cell_for(request->radius_y, p), request, p);
}

/* ---- On the grid of lib/plan/pyramid.h ---- */

/* How much coarser than the pyramid's the grid of the blur is. Below 4, two more stages would cost more than
 * they save. */
static int factor_above_pyramid(double sigma) {
    return sigma < 24 ? 1 : sigma < 96 ? 4 : sigma < 256 ? 8 : 16;
}

static bool add_pyramid_axis(gb_plan *plan, bool vertical) {
    const gb_request *request = &plan->request;
    const double sigma = vertical ? request->radius_y : request->radius_x;
    gb_stage *reduce = plan->stages, *expand = &plan->stages[plan->stage_count - 1];
    gb_grid grid = gb_grid_of_pixels(vertical ? request->height : request->width);
    double half[GB_PYRAMID_TAPS / 2];
    for (int tap = 0; tap < GB_PYRAMID_TAPS / 2; tap++)
        half[tap] = gb_reduce_weight(tap) / 64.0;
    if (!gb_grid_coarsen(&grid, GB_PYRAMID_CELL, half, axis_of(reduce, vertical), axis_of(expand, vertical)))
        return false;
    if (expand == reduce + 2)
        return gb_grid_blur(&grid, axis_of(reduce + 1, vertical), gb_request_edge(request, vertical), sigma,
                            BYTE.tail);
    return add_grid_axis(reduce + 1, vertical, &grid, factor_above_pyramid(sigma), request, BYTE);
}

static bool plan_pyramid(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const gb_encoding cells = {.type = GB_U16,
                               .channels = request->channels,
                               .full = GB_PYRAMID_FULL,
                               .inverse_full = 1.0F / GB_PYRAMID_FULL,
                               .max = GB_PYRAMID_FULL,
                               .scale = 1};
    gb_plan_add_stage(plan, GB_METHOD_REDUCE)->target = cells;
    if (factor_above_pyramid(fmax(request->radius_x, request->radius_y)) > 1)
        add_grid_stages(plan);
    else
        gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    plan->stages[plan->stage_count - 1].target = cells;
    gb_plan_add_stage(plan, GB_METHOD_EXPAND);
    return add_pyramid_axis(plan, false) && add_pyramid_axis(plan, true);
}

/* ---- The choice ---- */

bool gb_plan_precise_gaussian(gb_plan *plan, bool finest) {
    const gb_request *request = &plan->request;
    const precision p = finest ? FINEST : FINE;
    if (cell_for(fmax(request->radius_x, request->radius_y), p) > 1)
        return plan_multirate(plan, p);
    return add_direct_axes(gb_plan_add_stage(plan, GB_METHOD_FLOAT), request, p.tail);
}

bool gb_plan_gaussian(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (request->map.width)
        return gb_plan_mapped_gaussian(plan);
    if (!gb_is_byte_job(request))
        return gb_plan_precise_gaussian(plan, false);
    if (fmax(request->radius_x, request->radius_y) < GB_FIXED_SIGMA_LIMIT)
        return plan_fixed(plan);
    const bool suits_pyramid = fmin(request->radius_x, request->radius_y) >= GB_FIXED_SIGMA_LIMIT &&
                               gb_min(request->width, request->height) >= GB_PYRAMID_TAPS;
    return suits_pyramid ? plan_pyramid(plan) : plan_multirate(plan, BYTE);
}
