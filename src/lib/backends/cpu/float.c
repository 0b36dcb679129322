/* GB_METHOD_FLOAT and GB_METHOD_FLOAT_ROWS_FIRST: a ring holds the rows that the vertical filter
 * reads, and the horizontal filter runs either before the ring or after it. */
#include "lib/backends/cpu/tile.h"

typedef struct walk {
    const gb_tile *tile;
    bool rows_first;
    gb_span source_columns;
    int ring_samples, ring_rows;
    int oldest, loaded; /* the ring's next slot to fill, and the source row for it */
    size_t ring_stride;
    unsigned char *stored, *ring;
    float *between[2], *result; /* the second is for the lower of a pair of rows */
    gb_row_sum across, down;
} walk;

static int source_pixels(const gb_axis *x, int outputs) {
    return (((outputs - 1) >> x->phase_bits) + (x->phase_bits > 0)) * x->step + x->taps;
}

static gb_row_sum take_sum(gb_arena *arena, const gb_axis *axis) {
    const int taps = axis->taps;
    return (gb_row_sum){.rows = gb_arena_take(arena, (size_t)(taps + 1) * sizeof(float *)),
                        .weights = gb_arena_take(arena, (size_t)taps * sizeof(float)),
                        .snap = axis->snap};
}

static walk lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int channels = stage->source.channels, wide = source_pixels(&stage->x, width) * channels;
    walk w = {.rows_first = stage->method == GB_METHOD_FLOAT_ROWS_FIRST, .ring_rows = stage->y.taps + 1};
    /* An odd number of cache lines keeps the ring's rows from sharing cache sets. */
    w.ring_stride =
        gb_align((size_t)(w.rows_first ? width * channels : wide) * sizeof(float) + GB_CPU_PADDING) |
        GB_ALIGNMENT;
    w.ring = gb_arena_take(arena, w.ring_stride * (size_t)w.ring_rows);
    w.stored = gb_arena_take(arena, (size_t)wide * sizeof(float));
    for (size_t i = 0; i < GB_COUNT(w.between); i++)
        w.between[i] = gb_take_padded(arena, gb_max(wide, width * channels), sizeof(float));
    w.result = gb_take_padded(arena, width * channels, sizeof(float));
    w.across = take_sum(arena, &stage->x);
    w.down = take_sum(arena, &stage->y);
    return w;
}

static void add_tap(gb_row_sum *sum, const float *row, float weight) {
    sum->rows[sum->taps] = row;
    sum->weights[sum->taps] = weight;
    sum->taps += weight != 0;
}

/* The outputs that are a plain convolution, where whole vectors share each weight. */
static gb_span convolved_columns(const gb_axis *x, gb_span columns) {
    if (x->step != 1 || x->phase_bits > 0 || x->pace)
        return (gb_span){columns.first, columns.first};
    const int first = gb_clamp(x->border, columns.first, columns.end);
    return (gb_span){first, gb_clamp(x->size - x->border, first, columns.end)};
}

static const float *source_of(const walk *w, const float *row, int x) {
    const gb_stage *stage = w->tile->stage;
    return row + (ptrdiff_t)(gb_axis_first(&stage->x, x) - w->source_columns.first) * stage->source.channels;
}

static void aim_across(walk *w, const float *row, int x) {
    const gb_axis *axis = &w->tile->stage->x;
    const ptrdiff_t channels = w->tile->stage->source.channels;
    const float *weights = gb_axis_weights(axis, x), *in = source_of(w, row, x);
    w->across.taps = 0;
    for (int tap = 0; tap < axis->taps; tap++)
        add_tap(&w->across, in + tap * channels, weights[tap]);
    w->across.middle = in + axis->taps / 2 * channels;
}

/* Left to right, since each part may write past its end. */
static void filter_across(walk *w, const float *row, float *out) {
    const gb_tile *tile = w->tile;
    const int channels = tile->stage->source.channels;
    const gb_span convolved = convolved_columns(&tile->stage->x, tile->columns);
    const gb_span parts[] = {
        {tile->columns.first, convolved.first}, convolved, {convolved.end, tile->columns.end}};
    for (size_t i = 0; i < GB_COUNT(parts); i++) {
        const int count = gb_span_size(parts[i]) * channels;
        if (count > 0 && i == 1) {
            aim_across(w, row, convolved.first);
            tile->ops->sum_rows(out, &w->across, count);
        } else if (count > 0) {
            tile->ops->sum_pixels(out, source_of(w, row, parts[i].first), &tile->stage->x, parts[i],
                                  channels);
        }
        out += count;
    }
}

/* Counted from the oldest. */
static float *ring_row(const walk *w, int index) {
    const int slot = w->oldest + index;
    return (float *)(w->ring + (size_t)(slot < w->ring_rows ? slot : slot - w->ring_rows) * w->ring_stride);
}

/* Makes the ring end with the source row before `end`. */
static void load_rows(walk *w, int end) {
    const gb_tile *tile = w->tile;
    for (; w->loaded < end; w->loaded++) {
        const unsigned char *stored = gb_tile_source(tile, w->source_columns, w->loaded, w->stored);
        tile->ops->decode(w->rows_first ? w->between[0] : ring_row(w, 0), stored,
                          gb_span_size(w->source_columns), &tile->stage->source);
        if (w->rows_first)
            filter_across(w, w->between[0], ring_row(w, 0));
        w->oldest = w->oldest + 1 == w->ring_rows ? 0 : w->oldest + 1;
    }
}

static void aim_down(walk *w, int y) {
    const gb_axis *axis = &w->tile->stage->y;
    const float *weights = gb_axis_weights(axis, y);
    const int first = gb_axis_first(axis, y) - (w->loaded - w->ring_rows);
    w->down.taps = 0;
    for (int tap = 0; tap < axis->taps; tap++)
        add_tap(&w->down, ring_row(w, first + tap), weights[tap]);
    w->down.middle = ring_row(w, first + axis->taps / 2);
}

/* `sums` are those down the columns. */
static void store_row(walk *w, const float *sums, int y) {
    const gb_tile *tile = w->tile;
    if (!w->rows_first) {
        w->across.ahead = gb_tile_target_ahead(tile, (gb_span){y, y + 1});
        filter_across(w, sums, w->result);
    }
    tile->ops->encode(gb_tile_target(tile, y), w->rows_first ? sums : w->result, gb_span_size(tile->columns),
                      &tile->stage->target);
}

/* Whether the row after y is its convolution again, one row further down, and with no tap left out. */
static bool pairs_with_next(const walk *w, int y) {
    const gb_axis *axis = &w->tile->stage->y;
    return axis->step == 1 && axis->phase_bits == 0 && y + 1 < w->tile->rows.end && y >= axis->border &&
           y + 1 < axis->size - axis->border && w->down.taps == axis->taps;
}

/* Makes row y, and perhaps the next. Returns how many it made. */
static int make_rows(walk *w, int y) {
    const gb_tile *tile = w->tile;
    const gb_axis *axis = &tile->stage->y;
    load_rows(w, gb_axis_first(axis, y) + axis->taps);
    if (axis->taps == 1 && tile->stage->x.pace) { /* a resize of the rows alone */
        store_row(w, ring_row(w, w->ring_rows - 1), y);
        return 1;
    }
    aim_down(w, y);
    const int count = 1 + pairs_with_next(w, y);
    if (!w->rows_first) {
        const int next = w->loaded + count - 1;
        w->down.ahead =
            gb_tile_source_ahead(tile, w->source_columns.first, (gb_span){next, next + count * axis->step});
    }
    if (count == 2) {
        w->down.rows[axis->taps] = ring_row(w, 0);
        load_rows(w, w->loaded + 1);
        tile->ops->sum_rows_twice(w->between, &w->down, w->ring_samples);
    } else {
        tile->ops->sum_rows(w->between[0], &w->down, w->ring_samples);
    }
    for (int i = 0; i < count; i++)
        store_row(w, w->between[i], y + i);
    return count;
}

static uint32_t run(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int width = gb_span_size(tile->columns);
    gb_arena arena = gb_tile_arena(tile);
    walk w = lay_out(&arena, stage, width);
    w.tile = tile;
    w.source_columns = gb_axis_reads(&stage->x, tile->columns);
    w.ring_samples = (w.rows_first ? width : gb_span_size(w.source_columns)) * stage->source.channels;
    w.loaded = gb_axis_first(&stage->y, tile->rows.first);
    for (int y = tile->rows.first; y < tile->rows.end;)
        y += make_rows(&w, y);
    return 0;
}

/* Narrow enough that the ring stays near the first-level cache, and wide enough that the horizontal overlap
 * stays small. */
static int tile_width(const gb_stage *stage) {
    const int step = gb_max(stage->x.step, 1), ring_samples = stage->y.step > 1 ? 512 : 1024;
    const int ring_pixels =
        gb_max(ring_samples / stage->source.channels, (step > 8 ? 3 : 6) * (stage->x.taps - step));
    return gb_round_up(gb_ceil_div(ring_pixels, step), step > 1 ? 8 : GB_MAX_CELL);
}

static int start_rows(const gb_stage *stage) {
    return ((stage->y.taps - 1) << stage->y.phase_bits) / (2 * gb_max(stage->y.step, 1));
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

const gb_cpu_method gb_cpu_float = {tile_width, start_rows, scratch_bytes, run};
