/* Fills gb_box_args.segments, so that integer_box.cu can start a tall window without reading all of it. The
 * target is the extended image from the corner of the first window on. Built for each CHANNELS and KIND. */
#include "cuda/integer_box.h"

KERNEL(gb_box_args, GB_BOX_THREADS, 4) {
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int position = tile.columns.first + COLUMNS * thread_index();
    if (position >= tile.columns.end)
        return;
    Columns columns(args.x, position - GB_INTEGER_BOX_HALO(CHANNELS, args.x.radius));
    const int row = (tile.rows.first - args.target.window.rows.first) / args.tiling.height;
    *segment_at(args.segments, position, row) = sum_rows(args, columns, tile.rows);
    columns.report_translucency(args.translucent);
}
