/* Copies an image, with the border that an operation reads. A thread makes four bytes of each of a few rows,
 * and has all its loads under way before it stores. */
#include "quads.h"

constexpr int ROWS = GB_EXTEND_ROWS;

/* A null row is one beyond a zero edge. */
GB_INLINE const byte *source_row(const gb_banded_args &args, int row) {
    const int y = gb_edge_source(row + args.y.origin, args.y.source_size, args.y.edge);
    return y == GB_OUTSIDE ? nullptr : gb_window_row(&args.source.window, y);
}

GB_INLINE void copy_words(const gb_banded_args &args, int from, int to, int top) {
    const byte *source = gb_window_row(&args.source.window, top + args.y.origin) + from;
    byte *target = gb_window_row(&args.target.window, top) + to;
    LooseWords<1> words[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++, source += args.source.window.stride)
        words[i].fetch(source, false);
    UNROLL
    for (int i = 0; i < ROWS; i++, target += args.target.window.stride)
        *reinterpret_cast<unsigned *>(target) = words[i].words()[0];
}

GB_INLINE void copy_bytes(const gb_banded_args &args, int to, gb_span rows) {
    const int pixel_bytes = gb_pixel_bytes(&args.source.encoding);
    const int x = gb_edge_source(to / pixel_bytes + args.x.origin, args.x.source_size, args.x.edge);
    byte bytes[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const byte *row = source_row(args, gb_min(rows.first + i, rows.end - 1));
        bytes[i] = row && x != GB_OUTSIDE ? row[x * pixel_bytes + to % pixel_bytes] : 0;
    }
    UNROLL
    for (int i = 0; i < ROWS; i++)
        if (rows.first + i < rows.end)
            gb_window_row(&args.target.window, rows.first + i)[to] = bytes[i];
}

KERNEL(gb_banded_args, GB_OPERATION_THREADS, 8) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int pixel_bytes = gb_pixel_bytes(&args.source.encoding), top = tile.rows.first + args.y.origin;
    const int to = tile.columns.first * pixel_bytes + 4 * thread_index(),
              from = to + args.x.origin * pixel_bytes;
    const int end = gb_min(to + 4, tile.columns.end * pixel_bytes);
    const bool rows_inside = top >= 0 && top + ROWS <= args.y.source_size && gb_span_size(tile.rows) == ROWS;
    if (rows_inside && from >= 0 && from + 4 <= args.source.width * pixel_bytes && end == to + 4 &&
        args.target.alignment >= 4) {
        copy_words(args, from, to, tile.rows.first);
        return;
    }
    NO_UNROLL
    for (int at = to; at < end; at++)
        copy_bytes(args, at, tile.rows);
}
