/* A thread makes one pixel of a few rows. */
#include "filters/sample_column.h"

#include "lib/filters/dither.h"

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = tile.columns.first + thread_index();
    NO_UNROLL
    for (int y = tile.rows.first; x < tile.columns.end && y < tile.rows.end; y++)
        gb_dither_pixel(gb_window_row(&args.target.window, y) + x * CHANNELS,
                        reinterpret_cast<const unsigned short *>(gb_window_row(&args.source.window, y)) +
                            x * CHANNELS,
                        CHANNELS, gb_dither_threshold(x, y), args.target.encoding.weighted);
}
