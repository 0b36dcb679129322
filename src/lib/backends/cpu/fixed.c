/* GB_METHOD_FIXED: each source row is filtered along its length into a ring, and each output row is a
 * sum over the ring. */
#include "lib/backends/cpu/tile.h"

enum {
    MAX_RING = 2 * GB_FIXED_MAX_REACH + 1
};

typedef struct buffers {
    unsigned char *stored;
    int16_t *wide;
    int16_t *ring[MAX_RING];
} buffers;

/* Distances go in pairs, so an even reach gets one more, of weight 0. */
static int padded_reach(const gb_axis *axis) {
    return axis->taps / 2 | 1;
}

static gb_fixed_kernel pair_up(const gb_axis *axis) {
    const int reach = axis->taps / 2;
    gb_fixed_kernel kernel = {.pair_count = reach / 2 + 1};
    for (int distance = 0; distance <= reach; distance++) {
        const int32_t weight = (int32_t)(axis->weights[reach + distance] * GB_WEIGHT_ONE);
        kernel.pairs[distance / 2] |= (distance == 0 ? weight / 2 : weight) << distance % 2 * 16;
    }
    return kernel;
}

static buffers lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int channels = stage->source.channels, samples = (width + 2 * padded_reach(&stage->x)) * channels;
    buffers b = {.stored = gb_arena_take(arena, (size_t)samples), .wide = gb_take_padded(arena, samples, 2)};
    /* One cache line more than the padding keeps rows from sharing cache sets. */
    for (int i = 0; i < stage->y.taps; i++)
        b.ring[i] = gb_take_padded(arena, width * channels + GB_ALIGNMENT / 2, 2);
    return b;
}

static int tile_width(const gb_stage *stage) {
    return gb_round_up(1536 / stage->source.channels, 128);
}

static int start_rows(const gb_stage *stage) {
    return stage->y.taps / 2;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

static uint32_t run(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int channels = stage->source.channels, count = gb_span_size(tile->columns) * channels;
    const int reach_x = padded_reach(&stage->x), reach_y = stage->y.taps / 2, taps = stage->y.taps;
    const gb_span columns = {tile->columns.first - reach_x, tile->columns.end + reach_x};
    gb_fixed_kernel across = pair_up(&stage->x), down = pair_up(&stage->y);
    gb_arena arena = gb_tile_arena(tile);
    const buffers b = lay_out(&arena, stage, gb_span_size(tile->columns));

    /* The ring twice over and a row to either side, so that every window is consecutive entries. */
    const int16_t *windows[2 * MAX_RING + 2];
    for (int i = 0; i < 2 * taps + 2; i++)
        windows[i] = b.ring[i % taps];

    uint32_t common = UINT32_MAX;
    for (int y = tile->rows.first - reach_y, slot = 0; y < tile->rows.end + reach_y; y++) {
        const unsigned char *stored = gb_tile_source(tile, columns, y, b.stored);
        common &= tile->ops->widen(b.wide, stored, gb_span_size(columns) * channels);
        across.ahead = gb_tile_source_ahead(tile, columns.first, (gb_span){y + 1, y + 2});
        down.ahead = gb_tile_target_ahead(tile, (gb_span){y - reach_y + 1, y - reach_y + 2});
        tile->ops->fixed_row(b.ring[slot], b.wide + (ptrdiff_t)reach_x * channels, channels, &across, count);
        if (y - reach_y >= tile->rows.first) {
            tile->ops->fixed_column(gb_tile_target(tile, y - reach_y), windows + slot + 1 + reach_y, &down,
                                    count);
        }
        slot = slot + 1 == taps ? 0 : slot + 1;
    }
    return common;
}

const gb_cpu_method gb_cpu_fixed = {tile_width, start_rows, scratch_bytes, run};
