/* The two operations of mapped.h, on the CPU. */
#include <string.h>

#include "lib/filters/gaussian/mapped.h"
#include "lib/filters/support.h"

/* ---- The atlas's next grid ---- */

GB_INLINE void halve_row(const gb_tile *tile, float *restrict down, int y, ptrdiff_t channels) {
    const gb_stage *stage = tile->stage;
    const int first = stage->parameters.options[0], cells = stage->source_width - first,
              spacing = stage->parameters.reach_y;
    const float *rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = (const float *)gb_window_row(&tile->source,
                                               gb_clamp(y + (i - 1) * spacing, 0, stage->height - spacing)) +
                  first * channels;
#pragma omp simd
    for (ptrdiff_t i = 0; i < cells * channels; i++)
        down[i] = gb_halve(rows[0][i], rows[1][i], rows[2][i], rows[3][i]);
    float *out = (float *)gb_window_row(&tile->target, y) + stage->source_width * channels;
    for (int x = 0; x < cells; x += 2)
        for (int c = 0; c < channels; c++)
            *out++ = gb_halve(down[gb_max(x - 1, 0) * channels + c], down[x * channels + c],
                              down[(x + 1) * channels + c], down[gb_min(x + 2, cells - 1) * channels + c]);
}

GB_INLINE void add_next_grid(const gb_tile *tile, int channels) {
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        memcpy(gb_window_row(&tile->target, y), gb_window_row(&tile->source, y),
               gb_source_row_bytes(tile->stage));
        if (y % (2 * tile->stage->parameters.reach_y) == 0)
            halve_row(tile, (float *)gb_tile_arena(tile).base, y, channels);
    }
}

GB_VECTORISED_BY_CHANNELS(run_next_grid, add_next_grid)

static int whole_width(const gb_stage *stage) {
    return stage->width;
}

const gb_cpu_method gb_next_grid_on_cpu = {whole_width, gb_no_start_rows, gb_scratch_of_a_row, run_next_grid};

/* ---- The result, a square at a time. Smaller ones would need fewer levels, but more of each level's border.
 * ---- */

enum {
    SIDE = 64,
    WIDE = SIDE + GB_MOST_LEVEL_TAPS,
    ROW_FLOATS = SIDE * GB_MAX_CHANNELS,
    PADDING = GB_CPU_PADDING / sizeof(float)
};

typedef struct scratch {
    float across[WIDE * ROW_FLOATS + PADDING]; /* a level, filtered along its rows */
    float sums[SIDE][ROW_FLOATS], level[ROW_FLOATS + PADDING];
    float stored[WIDE * GB_MAX_CHANNELS], decoded[WIDE * GB_MAX_CHANNELS + PADDING];
    float weights[ROW_FLOATS];
    float firsts[SIDE][SIDE], shares[SIDE][GB_MIXED_LEVELS][SIDE]; /* each pixel's gb_level_mix */
    gb_span levels_of_row[SIDE];
} scratch;

typedef struct square {
    const gb_tile *tile;
    gb_span rows;
    int width;
    scratch *s;
} square;

typedef struct level {
    int number, bits, taps, column;
    float *weights;
} level;

static level level_numbered(const gb_parameters *p, int number) {
    const gb_level_entry entry = ((const gb_level_entry *)p->table)[p->options[0] + number];
    return (level){number, (int)entry.cell_bits, (int)entry.taps, (int)entry.column,
                   p->table + (int)entry.weights};
}

static int first_tap(const square *q, level l, int position) {
    return gb_first_tap(position, l.bits, l.taps, q->tile->stage->parameters.options[1]);
}

static float *weights_at(level l, int position) {
    return l.weights + (ptrdiff_t)(position & ((1 << l.bits) - 1)) * l.taps;
}

GB_INLINE void read_map_row(const square *q, int y, float *values) {
    const gb_stage *stage = q->tile->stage;
    const gb_side *map = &stage->sides[GB_MAP_SIDE];
    if (map->width == stage->width && map->height == stage->height) {
        gb_decode_side(q->tile, GB_MAP_SIDE, values, q->tile->columns, y);
        return;
    }
    const gb_int64 pace = map->width * GB_PACE_ONE / stage->width;
    const gb_between row = gb_place_in_map(y, map->y.pace, map->height);
    for (int x = 0; x < q->width; x++)
        values[x] = gb_read_map(&q->tile->sides[GB_MAP_SIDE], map->encoding.type,
                                gb_place_in_map(q->tile->columns.first + x, pace, map->width), row);
}

/* Returns the levels that the row needs. */
GB_INLINE gb_span find_mixes(const square *q, int row) {
    const gb_stage *stage = q->tile->stage;
    const gb_level_mix *mixes = (const gb_level_mix *)stage->parameters.table;
    const float inverse_full = stage->sides[GB_MAP_SIDE].encoding.inverse_full,
                radius = stage->parameters.values[0];
    int indices[SIDE], least = INT32_MAX, most = 0;
    read_map_row(q, q->rows.first + row, q->s->decoded);
    const float *values = q->s->decoded;
    for (int x = 0; x < SIDE; x++)
        indices[x] = gb_mix_index(values[x], inverse_full, radius);
    for (int x = 0; x < q->width; x++) {
        least = gb_min(least, indices[x]);
        most = gb_max(most, indices[x]);
    }
    for (int x = 0, width = q->width; x < width; x++) {
        const gb_level_mix mix = mixes[indices[x]];
        q->s->firsts[row][x] = mix.first;
        for (int i = 0; i < GB_MIXED_LEVELS; i++)
            q->s->shares[row][i][x] = mix.weights[i];
    }
    return (gb_span){(int)mixes[least].first, most == 0 ? 1 : (int)mixes[most].first + GB_MIXED_LEVELS};
}

GB_INLINE void filter_image_row(const square *q, level l, int y, float *out, ptrdiff_t channels) {
    const gb_tile *tile = q->tile;
    const gb_span columns = {tile->columns.first - l.taps / 2, tile->columns.end + l.taps / 2};
    const float *rows[GB_MOST_LEVEL_TAPS];
    tile->ops->decode(q->s->decoded, gb_tile_source(tile, columns, y, (unsigned char *)q->s->stored),
                      gb_span_size(columns), &tile->stage->source);
    for (int tap = 0; tap < l.taps; tap++)
        rows[tap] = q->s->decoded + tap * channels;
    tile->ops->sum_rows(out, &(gb_row_sum){rows, l.weights, l.taps, .middle = rows[0]},
                        q->width * (int)channels);
}

/* The lanes are a pixel's channels, and whatever follows them. */
GB_INLINE void filter_grid_row(const square *q, level l, int taps, int cell_row, float *restrict out,
                               ptrdiff_t channels) {
    const float *grid = (const float *)gb_window_row(&q->tile->sides[GB_ATLAS_SIDE],
                                                     cell_row << (l.bits - GB_FINEST_CELL_BITS)) +
                        l.column * channels;
    const int end = q->tile->columns.end, border = q->tile->stage->parameters.options[1];
    for (int x = q->tile->columns.first; x < end; x++, out += channels) {
        const float *cells = grid + gb_first_tap(x, l.bits, taps, border) * channels,
                    *weights = weights_at(l, x);
        float sum[GB_MAX_CHANNELS] = {0};
        GB_UNROLL
        for (int tap = 0; tap < taps; tap++)
#pragma omp simd
            for (int c = 0; c < GB_MAX_CHANNELS; c++)
                sum[c] = __builtin_fmaf(weights[tap], cells[tap * channels + c], sum[c]);
        memcpy(out, sum, sizeof sum);
    }
}

GB_INLINE void add_level_to_row(const square *q, int number, int row, ptrdiff_t channels) {
    scratch *s = q->s;
    float own[SIDE];
#pragma omp simd
    for (int x = 0; x < SIDE; x++) {
        const float place = (float)number - s->firsts[row][x], a = s->shares[row][0][x],
                    b = s->shares[row][1][x], c = s->shares[row][2][x];
        own[x] = (place == 0 ? a : 0) + (place == 1 ? b : 0) + (place == 2 ? c : 0);
    }
    for (ptrdiff_t x = 0; x < SIDE; x++)
        for (int c = 0; c < channels; c++)
            s->weights[x * channels + c] = own[x];
    float *sums = s->sums[row];
#pragma omp simd
    for (int i = 0; i < SIDE * channels; i++) {
        const float sum = __builtin_fmaf(s->weights[i], s->level[i], sums[i]);
        sums[i] = s->weights[i] != 0 ? sum : sums[i];
    }
}

/* Only the rows that need it are filtered, as they come. */
GB_INLINE void add_level(const square *q, level l, ptrdiff_t channels) {
    const int top = first_tap(q, l, q->rows.first);
    const float *rows[GB_MOST_LEVEL_TAPS];
    for (int row = 0, filtered = 0; row < gb_span_size(q->rows); row++) {
        if (l.number < q->s->levels_of_row[row].first || l.number >= q->s->levels_of_row[row].end)
            continue;
        const int y = q->rows.first + row, first = first_tap(q, l, y) - top;
        for (filtered = gb_max(filtered, first); filtered < first + l.taps; filtered++) {
            float *out = q->s->across + (ptrdiff_t)filtered * ROW_FLOATS;
            if (l.bits == 0)
                filter_image_row(q, l, top + filtered, out, channels);
            else if (l.taps == 6)
                filter_grid_row(q, l, 6, top + filtered, out, channels);
            else
                filter_grid_row(q, l, 8, top + filtered, out, channels);
        }
        for (int tap = 0; tap < l.taps; tap++)
            rows[tap] = q->s->across + (ptrdiff_t)(first + tap) * ROW_FLOATS;
        q->tile->ops->sum_rows(q->s->level, &(gb_row_sum){rows, weights_at(l, y), l.taps, .middle = rows[0]},
                               q->width * (int)channels);
        add_level_to_row(q, l.number, row, channels);
    }
}

GB_INLINE void make_tile(const gb_tile *tile, int channels) {
    square q = {tile, .width = gb_span_size(tile->columns), (scratch *)gb_tile_arena(tile).base};
    for (int top = tile->rows.first; top < tile->rows.end; top += SIDE) {
        gb_span levels = {INT32_MAX, 0};
        q.rows = (gb_span){top, gb_min(top + SIDE, tile->rows.end)};
        memset(q.s->sums, 0, sizeof q.s->sums);
        for (int row = 0; row < gb_span_size(q.rows); row++) {
            const gb_span own = q.s->levels_of_row[row] = find_mixes(&q, row);
            levels = (gb_span){gb_min(levels.first, own.first), gb_max(levels.end, own.end)};
        }
        for (int number = levels.first; number < levels.end; number++)
            add_level(&q, level_numbered(&tile->stage->parameters, number), channels);
        for (int y = q.rows.first; y < q.rows.end; y++)
            gb_encode_row(tile, q.s->sums[y - top], y);
    }
}

GB_VECTORISED_BY_CHANNELS(run, make_tile)

static int tile_width(const gb_stage *stage) {
    (void)stage;
    return SIDE;
}

static int start_rows(const gb_stage *stage) {
    (void)stage;
    return SIDE / 4;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)stage, (void)width;
    return gb_align(sizeof(scratch));
}

const gb_cpu_method gb_mapped_gaussian_on_cpu = {tile_width, start_rows, scratch_bytes, run};
