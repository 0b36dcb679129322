/* GB_METHOD_REDUCE. The sums down the columns are dealt into four planes, one for each place in a cell, so
 * that the sums along the row are over whole vectors too, whatever the channel count. */
#include <string.h>

#include "lib/backends/cpu/vectorised.h"
#include "lib/plan/pyramid.h"

enum {
    CELL = GB_PYRAMID_CELL,
    TAPS = GB_PYRAMID_TAPS,
    TILE_SAMPLES = 1024
};

typedef struct buffers {
    uint16_t *sums, *planes[CELL];
} buffers;

static buffers lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int count = (width + 3) * stage->source.channels;
    buffers b = {.sums = gb_take_padded(arena, CELL * count, sizeof(uint16_t))};
    for (int i = 0; i < CELL; i++)
        b.planes[i] = gb_take_padded(arena, count, sizeof(uint16_t));
    return b;
}

GB_INLINE void sum_down(uint16_t *sums, const uint8_t *const rows[TAPS], int count) {
    GB_INDEPENDENT
    for (int i = 0; i < count; i++) {
        uint16_t sum = 0;
        GB_UNROLL
        for (int tap = 1; tap < TAPS / 2; tap++)
            sum += (uint16_t)(gb_reduce_weight(tap) * (uint16_t)(rows[tap][i] + rows[TAPS - 1 - tap][i]));
        sums[i] = sum;
    }
}

GB_INLINE void sum_down_weighted(uint16_t *sums, const uint8_t *const rows[TAPS], int count, int channels) {
    enum {
        BLOCK = 64
    };
    for (int first = 0; first < count; first += BLOCK) {
        const int size = gb_min(BLOCK, count - first);
        uint32_t totals[BLOCK] = {0};
        for (int tap = 1; tap < TAPS - 1; tap++) {
            const uint8_t *row = rows[tap] + first;
            const uint32_t weight = gb_reduce_weight(tap);
            for (int i = 0; i < size; i += channels) {
                GB_UNROLL
                for (int c = 0; c < channels; c++)
                    totals[i + c] +=
                        weight * (uint16_t)(row[i + channels - 1] * (c < channels - 1 ? row[i + c] : 255));
            }
        }
        for (int i = 0; i < size; i++)
            sums[first + i] = (uint16_t)gb_reduce_weighted(totals[i]);
    }
}

/* A plain sum of alpha is full only if all its pixels are opaque. */
GB_INLINE void weigh_translucent(uint16_t *sums, const uint8_t *const rows[TAPS], int count, int channels) {
    uint16_t missing = 0;
    for (int i = channels - 1; i < count; i += channels)
        missing |= sums[i] ^ GB_PYRAMID_FULL;
    if (missing)
        sum_down_weighted(sums, rows, count, channels);
}

/* `columns` are the source's that the tile reads, and may overhang it. */
GB_INLINE void sum_columns(const gb_tile *tile, uint16_t *sums, gb_span columns, int y, ptrdiff_t channels) {
    const gb_stage *stage = tile->stage;
    const gb_span inside = gb_edge_sources(columns, stage->source_width, GB_CLAMP);
    const int before = gb_clamp(inside.first - columns.first, 0, gb_span_size(columns) - 1),
              count = gb_span_size(inside) * (int)channels;
    const uint8_t *rows[TAPS];
    for (int tap = 0; tap < TAPS; tap++)
        rows[tap] = gb_window_row(&tile->source,
                                  gb_clamp(gb_axis_first(&stage->y, y) + tap, 0, stage->source_height - 1)) +
                    inside.first * channels;
    uint16_t *first = sums + before * channels, *end = first + count;
    sum_down(first, rows, count);
    if (channels % 2 == 0 && stage->source.weighted)
        weigh_translucent(first, rows, count, (int)channels);
    for (ptrdiff_t i = before * channels - 1; i >= 0; i--)
        sums[i] = sums[i + channels];
    for (; end < sums + gb_span_size(columns) * channels; end++)
        *end = end[-channels];
}

/* A pixel moves as a power of two of samples. What is too many, the next overwrites. */
GB_INLINE void deal(const buffers *b, int cells, ptrdiff_t channels) {
    uint16_t *const planes[CELL] = {b->planes[0], b->planes[1], b->planes[2], b->planes[3]};
    const uint16_t *sums = b->sums;
    for (ptrdiff_t k = 0; k < cells; k++) {
        GB_UNROLL
        for (ptrdiff_t i = 0; i < CELL; i++)
            memcpy(planes[i] + k * channels, sums + (k * CELL + i) * channels,
                   (channels == 3 ? 4 : (size_t)channels) * sizeof *sums);
    }
}

GB_INLINE void sum_across(uint16_t *out, const buffers *b, int count, ptrdiff_t channels) {
    const uint16_t *const planes[CELL] = {b->planes[0], b->planes[1], b->planes[2], b->planes[3]};
    GB_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t sum = 128;
        GB_UNROLL
        for (int tap = 1; tap < TAPS / 2; tap++) {
            const int twin = TAPS - 1 - tap;
            sum += gb_reduce_weight(tap) * ((uint32_t)planes[tap % CELL][i + tap / CELL * channels] +
                                            planes[twin % CELL][i + twin / CELL * channels]);
        }
        out[i] = (uint16_t)(sum >> 8);
    }
}

GB_INLINE void make_tile_of(const gb_tile *tile, int channels) {
    const int width = gb_span_size(tile->columns);
    gb_arena arena = gb_tile_arena(tile);
    const buffers b = lay_out(&arena, tile->stage, width);
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        sum_columns(tile, b.sums, gb_axis_reads(&tile->stage->x, tile->columns), y, channels);
        deal(&b, width + 3, channels);
        sum_across((uint16_t *)gb_tile_target(tile, y), &b, width * channels, channels);
    }
}

GB_VECTORISED_BY_CHANNELS(run, make_tile_of)

static int tile_width(const gb_stage *stage) {
    return TILE_SAMPLES / stage->source.channels / 16 * 16;
}

static int start_rows(const gb_stage *stage) {
    (void)stage;
    return 1;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

const gb_cpu_method gb_cpu_reduce = {tile_width, start_rows, scratch_bytes, run};
