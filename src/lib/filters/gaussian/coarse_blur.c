/* The blur on a coarse grid. Decimation clamps, so any other edge mode is folded into this blur's weights
 * near the border, and nothing is ever padded. */
#include <math.h>
#include <stdlib.h>

#include "lib/filters/gaussian/grid.h"
#include "lib/plan/elementary.h"

/* All in cells. */
typedef struct blur {
    const gb_grid *grid;
    int edge;
    double sigma;
    double cumulant; /* the fourth, which takes back those of the two windows */
    int reach;
} blur;

static int window_start(const blur *g, int k) {
    return g->grid->origin + k * g->grid->cell;
}

static double centre(const blur *g, int k) {
    return window_start(g, k) + (g->grid->taps - 1) / 2.0;
}

/* A bell, and the Hermite term that gives it the cumulant. That term more than halves the error. */
static double coarse_kernel(const blur *g, double distance) {
    if (fabs(distance) > g->reach + 0.5)
        return 0;
    const double variance = g->sigma * g->sigma, z2 = distance * distance / variance;
    return gb_exp(-z2 / 2) * (1 + g->cumulant * (z2 * z2 - 6 * z2 + 3) / (24 * variance * variance));
}

/* The kernel summed over a source that repeats every `period` cells. */
static double repeated_kernel(const blur *g, double distance, double period) {
    if (period == 0)
        return coarse_kernel(g, distance);
    if (g->sigma > period) /* the ripple is below exp(-2 pi^2), and the row is normalised afterwards */
        return 1;
    const int last = (int)floor((distance + g->reach + 1) / period);
    double sum = 0;
    for (int copy = (int)ceil((distance - g->reach - 1) / period); copy <= last; copy++)
        sum += coarse_kernel(g, distance - copy * period);
    return sum;
}

/* The extended image is a sum of shifted and flipped copies of the bare image. Their grids do not
 * line up, but need not: the kernel can be evaluated at any distance. */
static double weight_over_copies(const blur *g, int output, int source) {
    const double period = (double)gb_edge_period(g->grid->size, g->edge) / g->grid->cell;
    double weight = repeated_kernel(g, output - source, period);
    if (g->edge == GB_REFLECT || g->edge == GB_MIRROR) {
        const double flipped = -centre(g, source) - (g->edge == GB_REFLECT);
        weight += repeated_kernel(g, (centre(g, output) - flipped) / g->grid->cell, period);
    }
    return weight;
}

/* How much of a cell is the edge pixel at `edge_pixel` repeated outwards, which is no part of the
 * bare image. Mirrored copies share their edge pixels, so each has only half of them. */
static double overhang(const blur *g, int k, int edge_pixel, int outwards) {
    const int start = window_start(g, k), taps = g->grid->taps;
    if (outwards < 0 ? start > edge_pixel : start + taps <= edge_pixel)
        return 0;
    double share = 0;
    for (int tap = 0; tap < taps; tap++) {
        const int beyond = (start + tap - edge_pixel) * outwards;
        share += g->grid->window[tap] * (beyond > 0 ? 1 : beyond == 0 && g->edge == GB_MIRROR ? 0.5 : 0);
    }
    return share;
}

/* One output's weights while they are being gathered. */
typedef struct row {
    double *weights;
    int first, taps;
} row;

static void add_to_cell(const blur *g, row *r, int k, double weight) {
    if (weight != 0)
        r->weights[gb_modulo(k - r->first, g->grid->cells)] += weight;
}

/* Only a row that spans the whole grid has to do its own clamping. */
static void gather_clamped(const blur *g, row *r, int output) {
    for (int distance = -g->reach; distance <= g->reach; distance++)
        add_to_cell(g, r, gb_clamp(output + distance, r->first, r->first + r->taps - 1),
                    coarse_kernel(g, distance));
}

static void gather_folded(const blur *g, row *r, int output) {
    for (int tap = 0; tap < r->taps; tap++) {
        const int k = gb_edge_source(r->first + tap, g->grid->cells, g->edge == GB_WRAP ? GB_WRAP : GB_ZERO);
        if (k == GB_OUTSIDE || k == 0 || k == g->grid->cells - 1)
            continue;
        const double weight = weight_over_copies(g, output, k);
        add_to_cell(g, r, k, weight);
        add_to_cell(g, r, 0, -weight * overhang(g, k, 0, -1));
        add_to_cell(g, r, g->grid->cells - 1, -weight * overhang(g, k, g->grid->size - 1, 1));
    }
}

/* What a row is divided by: its own sum, so that flat stays flat; with zero edges, a whole kernel's. */
static double row_total(const blur *g, const row *r) {
    double total = 0;
    if (g->edge == GB_ZERO)
        for (int distance = -g->reach; distance <= g->reach; distance++)
            total += coarse_kernel(g, distance);
    else
        for (int tap = 0; tap < r->taps; tap++)
            total += r->weights[tap];
    return total;
}

static bool fill_blur_row(const blur *g, gb_axis *axis, int index) {
    const int output = gb_axis_output_of_row(axis, index);
    row r = {calloc((size_t)axis->taps, sizeof(double)), gb_axis_first(axis, output), axis->taps};
    if (!r.weights)
        return false;
    if (g->edge == GB_CLAMP)
        gather_clamped(g, &r, output);
    else
        gather_folded(g, &r, output);
    const double total = row_total(g, &r);
    for (int tap = 0; tap < r.taps; tap++)
        axis->weights[(size_t)index * r.taps + tap] = (float)(r.weights[tap] / total);
    free(r.weights);
    return true;
}

static bool build_blur(const blur *g, gb_axis *axis) {
    /* Reflecting or wrapping moves a cell by up to as many places as overhang the image. */
    const int slack = g->grid->cells - g->grid->size / g->grid->cell;
    const int reach = g->reach + (g->edge == GB_CLAMP ? 0 : slack);
    const bool dense = 2 * reach + 1 >= g->grid->cells;
    *axis = (gb_axis){.source_size = g->grid->cells,
                      .size = g->grid->cells,
                      .taps = dense ? g->grid->cells : 2 * reach + 1,
                      .origin = dense ? 0 : -reach,
                      .step = !dense,
                      .border = dense                 ? g->grid->cells
                                : g->edge == GB_CLAMP ? 0
                                                      : reach + 1,
                      .edge = g->edge == GB_WRAP ? GB_WRAP : GB_CLAMP};
    bool ok = gb_axis_allocate(axis);
    for (int index = 0; ok && index < gb_axis_weight_rows(axis); index++)
        ok = fill_blur_row(g, axis, index);
    return ok;
}

/* A central moment of the grid's window, in cells. */
static double window_moment(const gb_grid *grid, int order) {
    double moment = 0;
    for (int tap = 0; tap < grid->taps; tap++) {
        double term = grid->window[tap];
        for (int i = 0; i < order; i++)
            term *= (tap - (grid->taps - 1) / 2.0) / grid->cell;
        moment += term;
    }
    return moment;
}

bool gb_grid_blur(const gb_grid *grid, gb_axis *axis, int edge, double sigma, double tail) {
    if (grid->cell == 1)
        return gb_axis_gaussian(axis, grid->size, edge, sigma, tail);
    const double variance = window_moment(grid, 2), in_cells = sigma / grid->cell;
    blur g = {.grid = grid,
              .edge = grid->size == 1 && edge == GB_MIRROR ? GB_CLAMP : edge,
              .sigma = sqrt(in_cells * in_cells - 2 * variance),
              .cumulant = -2 * (window_moment(grid, 4) - 3 * variance * variance)};
    g.reach = gb_gaussian_reach(g.sigma, tail);
    return build_blur(&g, axis);
}
