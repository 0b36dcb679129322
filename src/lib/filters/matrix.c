/* A correlation with the user's weights. The table has them column by column, which is also the order of the
 * sum, and each column is padded with zeros to a multiple of GB_MATRIX_TAPS. Weights that sum to 0 would
 * leave no alpha, so then options[0] says to keep it. */
#include <math.h>

#include "lib/filters/support.h"

typedef struct walk {
    unsigned char *stored, *ring; /* the rows under the matrix, as working values */
    size_t ring_stride;
    float *result;
    gb_row_sum sum;
} walk;

static walk lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int wide = width + stage->x.taps - 1, taps = stage->x.taps * stage->y.taps;
    walk w = {.ring_stride = gb_scratch_of_a_row(stage, wide)};
    w.stored = gb_arena_take(arena, w.ring_stride);
    w.ring = gb_arena_take(arena, w.ring_stride * (size_t)stage->y.taps);
    w.result = gb_arena_take(arena, w.ring_stride);
    w.sum.rows = gb_arena_take(arena, (size_t)taps * sizeof(float *));
    w.sum.weights = gb_arena_take(arena, (size_t)taps * sizeof(float));
    return w;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

static float *ring_row(const walk *w, const gb_stage *stage, int y) {
    return (float *)(w->ring + (size_t)gb_modulo(y, stage->y.taps) * w->ring_stride);
}

static void aim(walk *w, const gb_stage *stage, int y) {
    const int padded = gb_round_up(stage->y.taps, GB_MATRIX_TAPS);
    w->sum.taps = 0;
    for (ptrdiff_t column = 0; column < stage->x.taps; column++) {
        for (int row = 0; row < stage->y.taps; row++) {
            w->sum.rows[w->sum.taps] =
                ring_row(w, stage, y + stage->y.origin + row) + column * stage->source.channels;
            w->sum.weights[w->sum.taps] = stage->parameters.table[column * padded + row];
            w->sum.taps += w->sum.weights[w->sum.taps] != 0;
        }
    }
    w->sum.middle = ring_row(w, stage, y) + (ptrdiff_t)stage->parameters.reach_x * stage->source.channels;
}

static uint32_t run(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const gb_span columns = gb_axis_reads(&stage->x, tile->columns),
                  rows = gb_axis_reads(&stage->y, tile->rows);
    const int channels = stage->source.channels, count = gb_tile_samples(tile);
    gb_arena arena = gb_tile_arena(tile);
    walk w = lay_out(&arena, stage, gb_span_size(tile->columns));
    w.sum.snap = stage->x.snap;
    for (int loaded = rows.first; loaded < rows.end; loaded++) {
        tile->ops->decode(ring_row(&w, stage, loaded), gb_tile_source(tile, columns, loaded, w.stored),
                          gb_span_size(columns), &stage->source);
        const int y = loaded - stage->parameters.reach_y;
        if (y < tile->rows.first)
            continue;
        aim(&w, stage, y);
        tile->ops->sum_rows(w.result, &w.sum, count);
        for (int i = channels - 1; stage->parameters.options[0] && i < count; i += channels)
            w.result[i] = w.sum.middle[i];
        gb_encode_row(tile, w.result, y);
    }
    return 0;
}

static int start_rows(const gb_stage *stage) {
    return stage->parameters.reach_y > 0;
}

static const gb_operation MATRIX = {
    "matrix", &(const gb_cpu_method){gb_usual_tile_width, start_rows, scratch_bytes, run}};

/* 0 also for weights such as 0.1, 0.2 and -0.3, which only rounding keeps from that. */
double gb_sum_of_weights(const double *weights, int count) {
    double sum = 0, size = 0;
    for (int i = 0; i < count; i++) {
        sum += weights[i];
        size += fabs(weights[i]);
    }
    return fabs(sum) > 1e-12 * size ? sum : 0;
}

bool gb_plan_matrix(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const int width = request->weights_width, height = request->weights_height,
              padded = gb_round_up(height, GB_MATRIX_TAPS);
    const double sum = gb_sum_of_weights(request->weights, width * height);
    gb_stage *stage = gb_plan_add_sole_operation(plan, &MATRIX, width / 2, height / 2);
    float *table = gb_allocate_table(stage, width * padded);
    if (!table)
        return false;
    for (int i = 0; i < width * height; i++)
        table[i % width * padded + i / width] = (float)(request->weights[i] / (sum != 0 ? sum : 1));
    stage->parameters.options[0] = sum == 0 && request->has_alpha;
    stage->x.snap = stage->handles_non_finite && request->output_type == GB_F32 ? GB_MEAN_SNAP : 0;
    stage->block = gb_block_of_pixels(GB_MATRIX_ROWS);
    plan->least_cpu_ms = (double)width * height * request->width * request->height * request->channels /
                         GB_MOST_ADDITIONS_PER_MS;
    return true;
}
