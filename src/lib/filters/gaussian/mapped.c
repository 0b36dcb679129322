/* Plans the Gaussian of mapped.h. */
#include "lib/filters/gaussian/mapped.h"

#include <math.h>

#include "lib/filters/support.h"
#include "lib/plan/elementary.h"
#include "lib/plan/weights.h"

extern const gb_cpu_method gb_mapped_gaussian_on_cpu, gb_next_grid_on_cpu;

static const gb_operation MAPPED = {"mapped_gaussian", &gb_mapped_gaussian_on_cpu},
                          NEXT_GRID = {"next_grid", &gb_next_grid_on_cpu};

/* Below a sigma of 1 a sampled Gaussian changes quickly, so there are four levels to an octave, from 1/4 on.
 */
enum {
    CLOSE_LEVELS = 8,
    FIRST_GRID_LEVEL = CLOSE_LEVELS + 2 * GB_FINEST_CELL_BITS,
    MOST_LEVELS = CLOSE_LEVELS + 17,
    FLOATS = 4 /* in each entry of the table */
};

static double sigma_of(int level) {
    const int quarters = level < CLOSE_LEVELS ? level : 2 * level - CLOSE_LEVELS;
    return ldexp(gb_pow(2, quarters % 4 / 4.0), quarters / 4 - 2);
}

/* On its grid, a level's sigma is 1 or sqrt(2) cells. */
static int cell_bits_of(int level) {
    return level < FIRST_GRID_LEVEL || level >= MOST_LEVELS ? 0 : (level - CLOSE_LEVELS) / 2;
}

/* A grid is the image under a quadratic B-spline, whose variance is a quarter of a cell's square, less that
 * of the pixels'. */
static double own_sigma(int level) {
    const double cell = 1 << cell_bits_of(level), sigma = sigma_of(level) / cell;
    return sqrt(sigma * sigma - (1 - 1 / (cell * cell)) / 4);
}

static int taps_of(int level) {
    if (level >= FIRST_GRID_LEVEL)
        return level % 2 ? 8 : 6;
    return level == 0 ? 1 : 2 * gb_max((int)(3.4 * sigma_of(level) + 0.4), 1) + 1;
}

static int count_levels(double radius) {
    int count = GB_MIXED_LEVELS;
    while (count < MOST_LEVELS && sigma_of(count - 1) < radius)
        count++;
    return count;
}

/* ---- The table ---- */

/* By Lagrange's formula, in the logarithm of sigma. */
static gb_level_mix mix_for(int index, int levels) {
    if (index == 0)
        return (gb_level_mix){0, {1, 0, 0}};
    const double sigma =
        gb_float_of_bits((unsigned)(index + GB_FIRST_SIGMA) << GB_SIGMA_SHIFT | 1U << (GB_SIGMA_SHIFT - 1));
    int first = 0;
    while (first + GB_MIXED_LEVELS < levels && sigma * sigma > sigma_of(first + 1) * sigma_of(first + 2))
        first++;
    gb_level_mix mix = {.first = (float)first};
    for (int i = 0; i < GB_MIXED_LEVELS; i++) {
        double weight = 1;
        for (int j = 0; j < GB_MIXED_LEVELS; j++)
            weight *= i == j ? 1
                             : gb_log(sigma / sigma_of(first + j)) /
                                   gb_log(sigma_of(first + i) / sigma_of(first + j));
        mix.weights[i] = (float)weight;
    }
    return mix;
}

static void fill_weights(float *weights, int level) {
    const int bits = cell_bits_of(level), cell = 1 << bits, taps = taps_of(level);
    const double sigma = own_sigma(level);
    for (int pixel = 0; pixel < cell; pixel++, weights += taps) {
        double total = 0;
        for (int tap = 0; tap < taps; tap++) {
            const double distance =
                (gb_first_tap(pixel, bits, taps, 0) + tap + 0.5 - (pixel + 0.5) / cell) / sigma;
            total += weights[tap] = (float)gb_exp(-distance * distance / 2);
        }
        for (int tap = 0; tap < taps; tap++)
            weights[tap] = (float)(weights[tap] / total);
    }
}

/* `columns` has where each grid begins in the atlas, by its cell's bits. */
static bool add_table(gb_stage *stage, double radius, int levels, const int *columns) {
    const int mixes = gb_mix_index(1, 1, (float)radius) + 1;
    int size = FLOATS * (mixes + levels);
    for (int level = 0; level < levels; level++)
        size += taps_of(level) << cell_bits_of(level);
    float *table = gb_allocate_table(stage, size);
    if (!table)
        return false;
    for (int i = 0; i < mixes; i++)
        ((gb_level_mix *)table)[i] = mix_for(i, levels);
    for (int level = 0, at = FLOATS * (mixes + levels); level < levels; level++) {
        const int bits = cell_bits_of(level);
        ((gb_level_entry *)table)[mixes + level] =
            (gb_level_entry){(float)bits, (float)taps_of(level), (float)at, (float)columns[bits]};
        fill_weights(table + at, level);
        at += taps_of(level) << bits;
    }
    stage->parameters.options[0] = mixes;
    stage->parameters.values[0] = (float)radius;
    return true;
}

/* ---- The atlas ---- */

/* Two halvings at once. */
static bool make_finest_axis(gb_axis *axis, int size, int edge, int border, int largest_cell) {
    static const float window[] = {1, 3, 6, 10, 12, 12, 10, 6, 3, 1};
    const int cell = 1 << GB_FINEST_CELL_BITS, origin = -border - 3;
    *axis = (gb_axis){.source_size = size,
                      .size = gb_round_up(size + 2 * border, largest_cell) / cell,
                      .taps = GB_COUNT(window),
                      .step = cell,
                      .edge = edge,
                      .pace = cell * GB_PACE_ONE,
                      .start = origin * GB_PACE_ONE};
    if (!gb_axis_allocate(axis))
        return false;
    for (int tap = 0; tap < axis->taps; tap++)
        axis->weights[tap] = window[tap] / 64;
    return true;
}

/* The stage copies the atlas so far, whose last grid begins at column options[0] and has a row in every
 * reach_y. */
static bool add_next_grid(gb_plan *plan, int *columns, int bits) {
    const gb_stage *before = gb_last_stage(plan);
    const int spacing = 1 << (bits - 1 - GB_FINEST_CELL_BITS), finest = plan->stages[0].x.size;
    columns[bits] = columns[bits - 1] + finest / spacing;
    gb_stage *stage =
        gb_plan_add_operation(plan, &NEXT_GRID, columns[bits] + finest / spacing / 2, before->y.size);
    if (!stage)
        return false;
    stage->y = (gb_axis){.size = stage->height, .taps = 3 * spacing + 1, .origin = -spacing, .step = 1};
    stage->parameters = (gb_parameters){.reach_y = spacing, .options = {columns[bits - 1]}};
    stage->block = gb_block_of_samples(plan, GB_POINT_ROWS);
    return true;
}

static bool add_atlas(gb_plan *plan, int *columns, int largest_bits, int border) {
    const gb_request *request = &plan->request;
    gb_stage *finest = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    bool added = finest &&
                 make_finest_axis(&finest->x, request->width, request->edge, border, 1 << largest_bits) &&
                 make_finest_axis(&finest->y, request->height, request->edge_y, border, 1 << largest_bits);
    gb_plan_complete_so_far(plan);
    for (int bits = GB_FINEST_CELL_BITS + 1; added && bits <= largest_bits; bits++)
        added = add_next_grid(plan, columns, bits);
    return added;
}

/* A level reads four cells each way, and a cell's window reaches one further. */
bool gb_plan_mapped_gaussian(gb_plan *plan) {
    const double radius = plan->request.radius_x;
    const int levels = count_levels(radius), bits = cell_bits_of(levels - 1), border = 6 << bits;
    const int reach = taps_of(gb_min(levels, FIRST_GRID_LEVEL) - 1) / 2;
    int columns[MOST_LEVELS] = {0};
    if (bits > 0 && !add_atlas(plan, columns, bits, border))
        return false;
    const int atlas = gb_latest_layer(plan);
    gb_stage *stage = gb_plan_add_sole_operation(plan, &MAPPED, reach, reach);
    if (!stage)
        return false;
    stage->source_layer = GB_INPUT_LAYER;
    gb_add_map(plan, stage);
    if (bits > 0)
        gb_plan_add_side(plan, stage, atlas, 0)->y =
            (gb_axis){.taps = (9 << (bits - GB_FINEST_CELL_BITS)) + 1,
                      .pace = GB_PACE_ONE >> GB_FINEST_CELL_BITS,
                      .start = (border - (5 << bits)) * (GB_PACE_ONE >> GB_FINEST_CELL_BITS)};
    stage->parameters.options[1] = border;
    stage->block = gb_block_of_pixels(GB_MAPPED_ROWS);
    return add_table(stage, radius, levels, columns);
}
