/* GB_METHOD_EXPAND. Along a row each of the four phases is made as a plane of its own, over whole vectors,
 * and the planes are then interleaved into a ring of four rows. */
#include <string.h>

#include "lib/backends/cpu/vectorised.h"
#include "lib/plan/pyramid.h"

enum {
    CELL = GB_PYRAMID_CELL,
    CELLS = GB_SPLINE_CELLS,
    TILE_SAMPLES = 2048
};

typedef struct buffers {
    uint16_t *planes[CELL], *ring[CELLS];
    uint8_t *spare; /* takes the rows of a cell that are not the tile's */
} buffers;

static buffers lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int count = gb_ceil_div(width, CELL) * stage->source.channels;
    buffers b = {.spare = gb_take_padded(arena, CELL * count, 1)};
    for (int i = 0; i < CELL; i++) {
        b.planes[i] = gb_take_padded(arena, count, sizeof(uint16_t));
        b.ring[i] = gb_take_padded(arena, CELL * count, sizeof(uint16_t));
    }
    return b;
}

/* The tile's first cell in a row of the source. Tiles begin on a cell. */
GB_INLINE const uint16_t *cells_of(const gb_tile *tile, int y, ptrdiff_t channels) {
    return (const uint16_t *)gb_window_row(&tile->source, y) +
           gb_axis_first(&tile->stage->x, tile->columns.first) * channels;
}

GB_INLINE void expand_across(uint16_t *row, const buffers *b, const uint16_t *cells, int count,
                             ptrdiff_t channels) {
    uint16_t *const planes[CELL] = {b->planes[0], b->planes[1], b->planes[2], b->planes[3]};
    GB_INDEPENDENT
    for (ptrdiff_t i = 0; i < count * channels; i++) {
        const uint32_t around[CELLS] = {cells[i], cells[i + channels], cells[i + 2 * channels],
                                        cells[i + 3 * channels]};
        GB_UNROLL
        for (int phase = 0; phase < CELL; phase++) {
            uint32_t sum = 0;
            GB_UNROLL
            for (int k = 0; k < CELLS; k++)
                sum += gb_expand_weight(phase, k) * around[k];
            planes[phase][i] = (uint16_t)(sum >> GB_EXPAND_SHIFT);
        }
    }
    /* A pixel moves as a power of two of samples. What is too many, the next overwrites. */
    for (ptrdiff_t k = 0; k < count; k++) {
        GB_UNROLL
        for (ptrdiff_t phase = 0; phase < CELL; phase++)
            memcpy(row + (k * CELL + phase) * channels, planes[phase] + k * channels,
                   (channels == 3 ? 4 : (size_t)channels) * sizeof *row);
    }
}

GB_INLINE void expand_down(uint8_t *const out[CELL], const uint16_t *const rows[CELLS], int count) {
    GB_INDEPENDENT
    for (int i = 0; i < count; i++) {
        const uint16_t around[CELLS] = {rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
        GB_UNROLL
        for (int phase = 0; phase < CELL; phase++) {
            uint16_t sum = GB_EXPAND_BIAS;
            GB_UNROLL
            for (int k = 0; k < CELLS; k++)
                sum += (uint16_t)(gb_expand_weight(phase, k) * around[k]);
            out[phase][i] = (uint8_t)(sum >> 8);
        }
    }
}

/* The 4x4 pixels, or the first `width` columns of them, that begin at cell `first` of each row. */
GB_INLINE void expand_block(uint8_t *const out[CELL], const uint16_t *const cells[CELLS], ptrdiff_t first,
                            int width, ptrdiff_t channels) {
    int wide[CELLS][CELL * GB_MAX_CHANNELS] = {{0}};
    for (int row = 0; row < CELLS; row++) {
        GB_UNROLL
        for (int i = 0; i < CELL * CELLS; i++)
            for (ptrdiff_t c = 0; c < channels; c++)
                wide[row][i / CELLS * channels + c] += (int)gb_expand_weight(i / CELLS, i % CELLS) *
                                                       cells[row][(first + i % CELLS) * channels + c];
    }
    GB_UNROLL
    for (int phase = 0; phase < CELL; phase++) {
        int pixels[CELL * GB_MAX_CHANNELS] = {0};
        for (int i = 0; i < CELL * channels; i++)
            for (int row = 0; row < CELLS; row++)
                pixels[i] += (int)gb_expand_weight(phase, row) * wide[row][i];
        for (ptrdiff_t x = 0; x < CELL; x++)
            gb_expand_weighted(pixels + x * channels, (int)channels);
        for (ptrdiff_t i = 0; i < width * channels; i++)
            out[phase][first * CELL * channels + i] = (uint8_t)pixels[i];
    }
}

GB_INLINE void redo_translucent(const gb_tile *tile, uint8_t *const out[CELL], int top, ptrdiff_t channels) {
    const uint16_t *cells[CELLS];
    for (int row = 0; row < CELLS; row++)
        cells[row] = cells_of(tile, top + row, channels);
    const int width = gb_span_size(tile->columns);
    for (int k = 0, last_translucent = -CELLS; k < gb_ceil_div(width, CELL) + CELLS - 1; k++) {
        const ptrdiff_t alpha = (k + 1) * channels - 1;
        if ((cells[0][alpha] & cells[1][alpha] & cells[2][alpha] & cells[3][alpha]) != GB_PYRAMID_FULL)
            last_translucent = k;
        const int first = k - (CELLS - 1);
        if (first >= 0 && last_translucent >= first)
            expand_block(out, cells, first, gb_min(CELL, width - first * CELL), channels);
    }
}

GB_INLINE void make_tile_of(const gb_tile *tile, int channels) {
    const int width = gb_span_size(tile->columns);
    const gb_span reads = gb_axis_reads(&tile->stage->y, tile->rows);
    gb_arena arena = gb_tile_arena(tile);
    const buffers b = lay_out(&arena, tile->stage, width);
    for (int row = reads.first; row < reads.end; row++) {
        expand_across(b.ring[row % CELLS], &b, cells_of(tile, row, channels), gb_ceil_div(width, CELL),
                      channels);
        const int top = row - (CELLS - 1);
        if (top < reads.first)
            continue;
        const uint16_t *rows[CELLS];
        uint8_t *out[CELL];
        for (int i = 0; i < CELL; i++) {
            const int y = (top - 1) * CELL + i;
            rows[i] = b.ring[(top + i) % CELLS];
            out[i] = y >= tile->rows.first && y < tile->rows.end ? gb_tile_target(tile, y) : b.spare;
        }
        expand_down(out, rows, width * channels);
        if (channels % 2 == 0 && tile->stage->target.weighted)
            redo_translucent(tile, out, top, channels);
    }
}

GB_VECTORISED_BY_CHANNELS(run, make_tile_of)

static int tile_width(const gb_stage *stage) {
    return TILE_SAMPLES / stage->source.channels / 64 * 64;
}

static int start_rows(const gb_stage *stage) {
    (void)stage;
    return CELL;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

const gb_cpu_method gb_cpu_expand = {tile_width, start_rows, scratch_bytes, run};
