/* A wide Gaussian at a cost that does not grow with sigma: decimate with a cubic B-spline, blur on the
 * coarse grid, and interpolate with the same spline.
 *
 * With f pixels to a cell, cell k averages pixels (k - 4) f to k f - 1, so the grid is anchored to the
 * image and overhangs it. Decimation always clamps, which makes the first and the last cell the plain
 * edge pixels. Any other edge mode is folded into the coarse blur's weights near the border, so
 * nothing is ever padded. */
#include <math.h>
#include <stdlib.h>

#include "lib/plan/elementary.h"
#include "lib/plan/weights.h"

/* Reflecting or wrapping moves the overhanging cells by up to this many places. */
enum {
    FOLD_SLACK = 6
};

typedef struct grid {
    int size, edge;  /* of the image */
    int cell, cells; /* pixels per cell, and the number of cells */
    double sigma;    /* of the coarse blur, in cells */
    int reach;       /* of the coarse blur, in cells */
} grid;

/* The share that pixel `tap` of a cell's window has in it, times the cell's size. */
static double spline(int tap, int cell) {
    const double t = fabs((tap + 0.5) / cell - 2);
    return t < 1 ? (4 - 6 * t * t + 3 * t * t * t) / 6 : (2 - t) * (2 - t) * (2 - t) / 6;
}

static int window_start(const grid *g, int k) {
    return (k - GB_SPLINE_CELLS) * g->cell;
}

static double centre(const grid *g, int k) {
    return window_start(g, k) + 2.0 * g->cell - 0.5;
}

/* Each spline has a variance of 1/3 cell^2, which the coarse sigma leaves room for, and a fourth
 * cumulant of -1/30. The Hermite term takes both cumulants back, which more than halves the error. */
static double coarse_kernel(const grid *g, double distance) {
    if (fabs(distance) > g->reach + 0.5)
        return 0;
    const double variance = g->sigma * g->sigma, z2 = distance * distance / variance;
    return gb_exp(-z2 / 2) * (1 + (z2 * z2 - 6 * z2 + 3) / (360 * variance * variance));
}

/* The kernel summed over a source that repeats every `period` cells. */
static double repeated_kernel(const grid *g, double distance, double period) {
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
static double weight_over_copies(const grid *g, int output, int source) {
    const double period = (double)gb_edge_period(g->size, g->edge) / g->cell;
    double weight = repeated_kernel(g, output - source, period);
    if (g->edge == GB_REFLECT || g->edge == GB_MIRROR) {
        const double flipped = -centre(g, source) - (g->edge == GB_REFLECT);
        weight += repeated_kernel(g, (centre(g, output) - flipped) / g->cell, period);
    }
    return weight;
}

/* How much of a cell is the edge pixel at `edge_pixel` repeated outwards, which is no part of the
 * bare image. Mirrored copies share their edge pixels, so each has only half of them. */
static double overhang(const grid *g, int k, int edge_pixel, int outwards) {
    const int start = window_start(g, k), taps = GB_SPLINE_CELLS * g->cell;
    if (outwards < 0 ? start > edge_pixel : start + taps <= edge_pixel)
        return 0;
    double share = 0;
    for (int tap = 0; tap < taps; tap++) {
        const int beyond = (start + tap - edge_pixel) * outwards;
        share += spline(tap, g->cell) * (beyond > 0 ? 1 : beyond == 0 && g->edge == GB_MIRROR ? 0.5 : 0);
    }
    return share / g->cell;
}

/* One output's weights while they are being gathered. */
typedef struct row {
    double *weights;
    int first, taps;
} row;

static void add_to_cell(const grid *g, row *r, int k, double weight) {
    if (weight != 0)
        r->weights[gb_modulo(k - r->first, g->cells)] += weight;
}

/* Only a row that spans the whole grid has to do its own clamping. */
static void gather_clamped(const grid *g, row *r, int output) {
    for (int distance = -g->reach; distance <= g->reach; distance++)
        add_to_cell(g, r, gb_clamp(output + distance, r->first, r->first + r->taps - 1),
                    coarse_kernel(g, distance));
}

static void gather_folded(const grid *g, row *r, int output) {
    for (int tap = 0; tap < r->taps; tap++) {
        const int k = gb_edge_source(r->first + tap, g->cells, g->edge == GB_WRAP ? GB_WRAP : GB_ZERO);
        if (k == GB_OUTSIDE || k == 0 || k == g->cells - 1)
            continue;
        const double weight = weight_over_copies(g, output, k);
        add_to_cell(g, r, k, weight);
        add_to_cell(g, r, 0, -weight * overhang(g, k, 0, -1));
        add_to_cell(g, r, g->cells - 1, -weight * overhang(g, k, g->size - 1, 1));
    }
}

/* What a row is divided by: its own sum, so that flat stays flat; with zero edges, a whole kernel's. */
static double row_total(const grid *g, const row *r) {
    double total = 0;
    if (g->edge == GB_ZERO)
        for (int distance = -g->reach; distance <= g->reach; distance++)
            total += coarse_kernel(g, distance);
    else
        for (int tap = 0; tap < r->taps; tap++)
            total += r->weights[tap];
    return total;
}

static bool fill_blur_row(const grid *g, gb_axis *axis, int index) {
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

static bool build_blur(const grid *g, gb_axis *axis) {
    const int reach = g->reach + (g->edge == GB_CLAMP ? 0 : FOLD_SLACK);
    const bool dense = 2 * reach + 1 >= g->cells;
    *axis = (gb_axis){.source_size = g->cells,
                      .size = g->cells,
                      .taps = dense ? g->cells : 2 * reach + 1,
                      .origin = dense ? 0 : -reach,
                      .step = !dense,
                      .border = dense                 ? g->cells
                                : g->edge == GB_CLAMP ? 0
                                                      : reach + 1,
                      .edge = g->edge == GB_WRAP ? GB_WRAP : GB_CLAMP};
    bool ok = gb_axis_allocate(axis);
    for (int index = 0; ok && index < gb_axis_weight_rows(axis); index++)
        ok = fill_blur_row(g, axis, index);
    return ok;
}

static bool build_decimation(const grid *g, gb_axis *axis) {
    *axis = (gb_axis){.source_size = g->size,
                      .size = g->cells,
                      .taps = GB_SPLINE_CELLS * g->cell,
                      .origin = window_start(g, 0),
                      .step = g->cell};
    if (!gb_axis_allocate(axis))
        return false;
    for (int tap = 0; tap < axis->taps; tap++)
        axis->weights[tap] = (float)(spline(tap, g->cell) / g->cell);
    return true;
}

static bool build_interpolation(const grid *g, gb_axis *axis) {
    *axis = (gb_axis){.source_size = g->cells,
                      .size = g->size,
                      .taps = GB_SPLINE_CELLS,
                      .origin = 1,
                      .step = 1,
                      .phase_bits = __builtin_ctz((unsigned)g->cell)};
    if (!gb_axis_allocate(axis))
        return false;
    for (int phase = 0; phase < g->cell; phase++)
        for (int tap = 0; tap < GB_SPLINE_CELLS; tap++)
            axis->weights[phase * GB_SPLINE_CELLS + tap] =
                (float)spline(phase - window_start(g, axis->origin + tap), g->cell);
    return true;
}

/* Beyond 16 pixels a larger cell saves nothing that shows, while the rows that neighbouring workers
 * both have to read grow with it. So it grows further only as the coarse kernel gets long. */
int gb_multirate_cell(double sigma, gb_precision precision) {
    int cell = 1;
    while (cell < 16 && sigma >= 2 * cell * precision.sigma_per_cell)
        cell *= 2;
    return sigma > 1024 ? GB_MAX_CELL : sigma >= 192 ? 32 : cell;
}

bool gb_axis_multirate(gb_multirate steps, int size, int edge, double sigma, gb_precision precision) {
    int cell = gb_multirate_cell(sigma, precision);
    /* Cells wider than the image would be nearly all overhang, and taking that off would magnify rounding. */
    while (cell > 2 && cell > size)
        cell /= 2;
    if (cell == 1)
        return gb_axis_identity(steps.decimate, size) && gb_axis_identity(steps.interpolate, size) &&
               gb_axis_gaussian(steps.blur, size, edge, sigma, precision.tail);
    grid g = {.size = size,
              .edge = size == 1 && edge == GB_MIRROR ? GB_CLAMP : edge,
              .cell = cell,
              .cells = gb_ceil_div(size, cell) + GB_SPLINE_CELLS + 1,
              .sigma = sqrt(sigma * sigma / (cell * cell) - 2.0 / 3)};
    g.reach = gb_gaussian_reach(g.sigma, precision.tail);
    return build_decimation(&g, steps.decimate) && build_blur(&g, steps.blur) &&
           build_interpolation(&g, steps.interpolate);
}
