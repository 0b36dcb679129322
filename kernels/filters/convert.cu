/* A float stage that filters nothing: from one encoding to another, with the border that an operation reads.
 */
#include "pixels.h"

constexpr int ROWS = GB_CONVERT_ROWS;

KERNEL(gb_banded_args, GB_OPERATION_THREADS, 6) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = tile.columns.first + thread_index();
    if (x >= tile.columns.end)
        return;
    const int source = gb_edge_source(x + args.x.origin, args.x.source_size, args.x.edge);
    Pixel pixels[ROWS] = {};
    if (source != GB_OUTSIDE) {
        with_format<false>(args.source.encoding, [&](auto format) {
            ColumnPiece<decltype(format), ROWS> piece;
            piece.fetch(args.source, source, tile.rows.first + args.y.origin, args.y.source_size,
                        args.y.edge);
            piece.decode(pixels, args.source);
        });
    }
    with_format<true>(args.target.encoding, [&](auto format) {
        typedef decltype(format) F;
        UNROLL
        for (int i = 0; i < ROWS; i++)
            if (tile.rows.first + i < tile.rows.end)
                store_pixel<F>(args.target, pixel_address<F>(args.target, x, tile.rows.first + i), pixels[i]);
    });
}
