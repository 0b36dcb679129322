/* Copies an image, with the border that an operation reads. A thread makes four bytes of each of a few rows,
 * and has all its loads under way before it stores. */
#include "portable/common.h"

enum {
    ROWS = GB_EXTEND_ROWS
};

GB_INLINE void copy_words(const gb_stage_args *args, int from, int to, int top) {
    const GB_GLOBAL byte *source = gb_window_row(&args->source.window, top + args->y.origin) + from;
    GB_GLOBAL byte *target = gb_window_row(&args->target.window, top) + to;
    unsigned words[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++, source += args->source.window.stride)
        words[i] = load_any_word(source);
    UNROLL
    for (int i = 0; i < ROWS; i++, target += args->target.window.stride)
        *(GB_GLOBAL unsigned *)target = words[i];
}

GB_INLINE void copy_bytes(const gb_stage_args *args, int to, gb_span rows) {
    const int size = gb_pixel_bytes(&args->source.encoding);
    const int x = gb_edge_source(to / size + args->x.origin, args->x.source_size, args->x.edge);
    byte bytes[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const int y = gb_edge_source(gb_min(rows.first + i, rows.end - 1) + args->y.origin,
                                     args->y.source_size, args->y.edge);
        bytes[i] = y != GB_OUTSIDE && x != GB_OUTSIDE
                       ? gb_window_row(&args->source.window, y)[x * size + to % size]
                       : 0;
    }
    UNROLL
    for (int i = 0; i < ROWS; i++)
        if (rows.first + i < rows.end)
            gb_window_row(&args->target.window, rows.first + i)[to] = bytes[i];
}

GB_INLINE void copy_column(const gb_stage_args *args, Tile tile, int thread) {
    const int size = gb_pixel_bytes(&args->source.encoding), top = tile.rows.first + args->y.origin;
    const int to = tile.columns.first * size + 4 * thread, from = to + args->x.origin * size;
    const int end = gb_min(to + 4, tile.columns.end * size);
    const int has_all_rows = top >= 0 && top + ROWS <= args->y.source_size && gb_span_size(tile.rows) == ROWS;
    if (has_all_rows && from >= 0 && from + 4 <= args->source.width * size && end == to + 4 &&
        args->target.alignment >= 4) {
        copy_words(args, from, to, tile.rows.first);
        return;
    }
    NO_UNROLL
    for (int at = to; at < end; at++)
        copy_bytes(args, at, tile.rows);
}

STAGE_KERNEL(GB_OPERATION_THREADS, 8) {
    const Tile tile = block_tile(&args->tiling, &args->target);
    EACH_THREAD (thread)
        copy_column(args, tile, thread);
}
