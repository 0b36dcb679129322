#include "lib/selection/canvas.h"

#include <string.h>

#include "lib/filters/coverage.h"
#include "lib/filters/dither.h"

static int width_of(const gb_canvas *canvas) {
    return gb_span_size(canvas->support.columns);
}

static size_t row_bytes(const gb_canvas *canvas, int channels) {
    return gb_align((size_t)width_of(canvas) * (size_t)channels * sizeof(float) + GB_CPU_PADDING);
}

static gb_window take_window(gb_arena *arena, const gb_canvas *canvas, int channels) {
    const int height = gb_span_size(canvas->support.rows);
    return (gb_window){gb_arena_take(arena, row_bytes(canvas, channels) * (size_t)height),
                       (gb_int64)row_bytes(canvas, channels),
                       {0, height},
                       0};
}

size_t gb_canvas_lay_out(gb_canvas *canvas, gb_arena arena) {
    const int channels = canvas->from.channels;
    canvas->coverage = take_window(&arena, canvas, 1);
    canvas->weights = take_window(&arena, canvas, 1);
    canvas->values = take_window(&arena, canvas, channels);
    canvas->filtered = take_window(&arena, canvas, channels);
    canvas->rows = gb_arena_take(&arena, 2 * (size_t)canvas->threads * row_bytes(canvas, channels));
    return arena.used;
}

typedef void row_step(const gb_canvas *canvas, int row, int worker);

typedef struct row_loop {
    const gb_canvas *canvas;
    row_step *step;
    int rows_per_task;
} row_loop;

static void do_some_rows(void *job, int task, int worker) {
    const row_loop *loop = job;
    const int first = task * loop->rows_per_task;
    for (int row = first; row < gb_min(first + loop->rows_per_task, loop->canvas->coverage.rows.end); row++)
        loop->step(loop->canvas, row, worker);
}

static void for_each_row(const gb_canvas *canvas, row_step *step) {
    row_loop loop = {canvas, step, (1 << 15) / width_of(canvas) + 1};
    if (canvas->threads > 1)
        gb_pool_run(gb_cpu_pool(canvas->cpu), do_some_rows, &loop,
                    gb_ceil_div(canvas->coverage.rows.end, loop.rows_per_task));
    for (int row = 0; canvas->threads == 1 && row < canvas->coverage.rows.end; row++)
        step(canvas, row, 0);
}

static float *floats(const gb_window *window, int row) {
    return (float *)gb_window_row(window, row);
}

static void decode_row(const gb_canvas *canvas, int row, float *values) {
    const unsigned char *stored = gb_window_row(&canvas->source, canvas->support.rows.first + row) +
                                  (ptrdiff_t)canvas->support.columns.first * gb_pixel_bytes(&canvas->from);
    gb_cpu_inner_loops(canvas->cpu)->decode(values, stored, width_of(canvas), &canvas->from);
}

static void cover_row(const gb_canvas *canvas, int row) {
    const int y = canvas->support.rows.first + row;
    float *coverage = memset(floats(&canvas->coverage, row), 0, (size_t)width_of(canvas) * sizeof(float));
    if (y >= canvas->area.rows.first && y < canvas->area.rows.end)
        gb_cover_row(coverage + canvas->area.columns.first - canvas->support.columns.first, canvas->selection,
                     canvas->area.columns, y);
    for (int x = 0; canvas->all_or_nothing && x < width_of(canvas); x++)
        coverage[x] = (float)(coverage[x] > 0);
}

GB_INLINE void weigh(float *restrict values, const float *restrict coverage, float scale, int width,
                     int channels) {
    for (int x = 0; x < width; x++, values += channels)
        for (int c = 0; c < channels; c++)
            values[c] = gb_weigh(values[c], coverage[x], scale);
}

static void load_weighted_row(const gb_canvas *canvas, int row, int worker) {
    (void)worker;
    float *values = floats(&canvas->values, row);
    cover_row(canvas, row);
    decode_row(canvas, row, values);
    GB_BY_CHANNELS(canvas->from.channels, weigh, values, floats(&canvas->coverage, row),
                   gb_weighing_scale(canvas->from.type), width_of(canvas));
}

void gb_canvas_load_weighted(const gb_canvas *canvas) {
    for_each_row(canvas, load_weighted_row);
}

GB_INLINE void divide(float *restrict filtered, const float *restrict weights, const float *restrict own,
                      float scale, int width, int channels) {
    for (int x = 0; x < width; x++, own += channels, filtered += channels) {
        const float gain = 1 / (weights[x] * scale);
        for (int c = 0; c < channels; c++)
            filtered[c] = gb_unweigh(filtered[c], weights[x], gain, own[c]);
    }
}

static void normalise_row(const gb_canvas *canvas, int row, int worker) {
    (void)worker;
    float *own = floats(&canvas->values, row);
    decode_row(canvas, row, own);
    GB_BY_CHANNELS(canvas->from.channels, divide, floats(&canvas->filtered, row),
                   floats(&canvas->weights, row), own, gb_weighing_scale(canvas->from.type),
                   width_of(canvas));
}

void gb_canvas_normalise(const gb_canvas *canvas) {
    for_each_row(canvas, normalise_row);
}

static void load_row(const gb_canvas *canvas, int row, int worker) {
    (void)worker;
    cover_row(canvas, row);
    decode_row(canvas, row, floats(&canvas->filtered, row));
}

void gb_canvas_load(const gb_canvas *canvas) {
    for_each_row(canvas, load_row);
}

static void forget(const gb_canvas *canvas, gb_span columns, gb_span rows) {
    const int first = gb_max(columns.first, 0), end = gb_min(columns.end, width_of(canvas));
    for (int row = gb_max(rows.first, 0); row < gb_min(rows.end, canvas->weights.rows.end); row++)
        memset(floats(&canvas->weights, row) + first, 0, (size_t)(end - first) * sizeof(float));
}

static void forget_around_hidden(const gb_canvas *canvas, int row) {
    const int width = width_of(canvas), guard = canvas->selection->guard;
    float *coverage = (float *)canvas->rows;
    gb_cover_row(coverage, canvas->selection, canvas->support.columns, canvas->support.rows.first + row);
    for (gb_span run = {0, 0}; run.first < width; run.first = run.end = run.end + 1) {
        while (run.end < width && (canvas->all_or_nothing ? coverage[run.end] > 0 : coverage[run.end] == 1))
            run.end++;
        if (run.end > run.first)
            forget(canvas, (gb_span){run.first - guard, run.end + guard},
                   (gb_span){row - guard, row + guard + 1});
    }
}

/* What lies just beyond the support may be hidden too. */
static void forget_near_unseen(const gb_canvas *canvas) {
    const gb_rectangle seen = canvas->support;
    const int width = width_of(canvas), height = canvas->weights.rows.end, guard = canvas->selection->guard;
    const gb_span columns = {0, width}, rows = {0, height};
    forget(canvas, (gb_span){0, seen.columns.first > 0 ? guard : 0}, rows);
    forget(canvas, (gb_span){seen.columns.end < canvas->selection->width ? width - guard : width, width},
           rows);
    forget(canvas, columns, (gb_span){0, seen.rows.first > 0 ? guard : 0});
    forget(canvas, columns,
           (gb_span){seen.rows.end < canvas->selection->height ? height - guard : height, height});
}

void gb_canvas_find_known(const gb_canvas *canvas) {
    for (int row = 0; row < canvas->weights.rows.end; row++)
        for (int x = 0, width = width_of(canvas); x < width; x++)
            floats(&canvas->weights, row)[x] = 1;
    forget_near_unseen(canvas);
    for (int row = 0; row < canvas->weights.rows.end; row++)
        forget_around_hidden(canvas, row);
}

static void store_run(const gb_canvas *canvas, int row, gb_span run, const unsigned char *encoded) {
    const int y = canvas->support.rows.first + row, left = canvas->support.columns.first,
              channels = canvas->to.channels;
    const ptrdiff_t pixel = gb_pixel_bytes(&canvas->to);
    unsigned char *out = gb_window_row(&canvas->target, y);
    if (!canvas->dithers)
        memcpy(out + (left + run.first) * pixel, encoded + run.first * pixel,
               (size_t)(gb_span_size(run) * pixel));
    for (ptrdiff_t x = run.first; canvas->dithers && x < run.end; x++)
        gb_dither_pixel(out + (left + x) * channels, (const uint16_t *)(encoded + x * pixel), channels,
                        gb_dither_threshold(left + (int)x, y), canvas->to.weighted);
}

/* The pixels from the first to the last that have any coverage, if they all have it in full. Else none. */
static gb_span only_solid_run(const float *coverage, int width) {
    gb_span run = {0, width};
    while (run.first < run.end && coverage[run.first] == 0)
        run.first++;
    while (run.first < run.end && coverage[run.end - 1] == 0)
        run.end--;
    int others = 0;
    for (int x = run.first; x < run.end; x++)
        others += coverage[x] != 1;
    return others == 0 ? run : (gb_span){0};
}

static void store_row(const gb_canvas *canvas, int row, int worker) {
    const int channels = canvas->from.channels, width = width_of(canvas),
              y = canvas->support.rows.first + row;
    if (y < canvas->area.rows.first || y >= canvas->area.rows.end)
        return;
    unsigned char *encoded = canvas->rows + 2 * (size_t)worker * row_bytes(canvas, channels);
    float *mixed = (float *)(encoded + row_bytes(canvas, channels));
    const float *coverage = floats(&canvas->coverage, row), *filtered = floats(&canvas->filtered, row);
    const gb_span solid = only_solid_run(coverage, width);
    if (gb_span_size(solid) > 0) {
        gb_cpu_inner_loops(canvas->cpu)->encode(encoded, filtered, width, &canvas->to);
        store_run(canvas, row, solid, encoded);
        return;
    }
    decode_row(canvas, row, mixed);
    for (int x = 0; x < width; x++)
        for (int i = x * channels; coverage[x] > 0 && i < (x + 1) * channels; i++)
            mixed[i] = gb_mix_in(mixed[i], filtered[i], coverage[x]);
    gb_cpu_inner_loops(canvas->cpu)->encode(encoded, mixed, width, &canvas->to);
    for (gb_span run = {0, 0}; run.first < width; run.first = run.end = run.end + 1) {
        while (run.end < width && coverage[run.end] > 0)
            run.end++;
        if (run.end > run.first)
            store_run(canvas, row, run, encoded);
    }
}

void gb_canvas_store(const gb_canvas *canvas) {
    for_each_row(canvas, store_row);
}
