/* median_network.h as a CPU method, compiled once for each GB_LEVEL. The lanes of a vector are neighbouring
 * samples. The sorted lines of the latest rows are kept, one rank to a plane. */
#ifndef GB_LIB_FILTERS_MEDIAN_MEDIAN_NETWORK_ROWS_H
#define GB_LIB_FILTERS_MEDIAN_MEDIAN_NETWORK_ROWS_H

#include "lib/filters/median/median_network.h"

#include "lib/filters/median/median_methods.h"

enum {
    PITCH = 576 / sizeof(gb_level), /* small enough for all the planes to stay in the first-level cache */
    LINES = GB_NETWORK_SIDE + 1
};

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)stage, (void)width;
    return (size_t)(LINES * GB_NETWORK_SIDE + 1) * PITCH * sizeof(gb_level);
}

GB_INLINE gb_level *lines_of(const gb_tile *tile, int y) {
    return (gb_level *)gb_tile_arena(tile).base + (ptrdiff_t)(1 + y % LINES * GB_NETWORK_SIDE) * PITCH;
}

GB_INLINE void sort_lines(const gb_tile *tile, int y, int side) {
    const gb_level *in = gb_operation_source(tile, gb_min(y, tile->rows.end + side - 2));
    const ptrdiff_t channels = tile->stage->source.channels, count = gb_tile_samples(tile);
    gb_level *sorted = lines_of(tile, y);
    /* A tile is too narrow for the processor to see what comes next. */
    const gb_level *later = gb_operation_source(tile, gb_min(y + LINES, tile->rows.end + side - 2));
    for (ptrdiff_t i = 0; i < count; i += GB_ALIGNMENT / sizeof(gb_level))
        __builtin_prefetch(later + i);
    GB_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        gb_level line[GB_NETWORK_SIDE];
        GB_UNROLL
        for (ptrdiff_t k = 0; k < side; k++)
            line[k] = in[k * channels + i];
        gb_sort_line(line, side);
        GB_UNROLL
        for (ptrdiff_t k = 0; k < side; k++)
            sorted[k * PITCH + i] = line[k];
    }
}

GB_INLINE void make_two_rows(const gb_tile *tile, int y, int side) {
    const gb_level *lines[LINES];
    for (int k = 0; k <= side; k++)
        lines[k] = lines_of(tile, y + k);
    gb_level *upper = (gb_level *)gb_tile_target(tile, y),
             *lower = y + 1 < tile->rows.end ? (gb_level *)gb_tile_target(tile, y + 1)
                                             : (gb_level *)gb_tile_arena(tile).base;
    const ptrdiff_t count = gb_tile_samples(tile), line = side;
    GB_INDEPENDENT
    for (ptrdiff_t i = 0; i < count; i++) {
        gb_level window[LINES * GB_NETWORK_SIDE], *shared = window + line;
        GB_UNROLL
        for (ptrdiff_t k = 0; k < (line + 1) * line; k++)
            window[k] = lines[k / line][k % line * PITCH + i];
        gb_merge_two_lines(shared, side);
        if (side == 5) {
            gb_merge_two_lines(shared + 2 * line, side);
            gb_merge_two_pairs(shared);
        }
        upper[i] = gb_median_with_line(shared, window, side);
        lower[i] = gb_median_with_line(shared, window + line * line, side);
    }
}

GB_INLINE void make_tile_of(const gb_tile *tile, int side) {
    for (int y = tile->rows.first, sorted = y; y < tile->rows.end; y += 2) {
        while (sorted <= y + side)
            sort_lines(tile, sorted++, side);
        make_two_rows(tile, y, side);
    }
}

GB_INLINE void make_tile(const gb_tile *tile) {
    if (tile->stage->parameters.reach_x == 1)
        make_tile_of(tile, 3);
    else
        make_tile_of(tile, 5);
}

GB_VECTORISED(run, make_tile)

static int tile_width(const gb_stage *stage) {
    return PITCH / stage->source.channels;
}

#endif
