/* Copies one view into another, by gb_move_sample. A thread moves a pixel, and a block part of a row. */
#include "cuda/common.h"

GB_INLINE byte *pixel_at(const gb_view &view, int x, int y) {
    return view.data + image_index() * view.image_step + y * view.row_step + x * view.pixel_step;
}

KERNEL(gb_view_args, GB_OPERATION_THREADS, 8) {
    const int across = gb_ceil_div(args.target.width, GB_OPERATION_THREADS);
    const int x = block_index() % across * GB_OPERATION_THREADS + thread_index(), y = block_index() / across;
    for (int c = 0; x < args.target.width && c < args.target.channels; c++)
        gb_move_sample(pixel_at(args.target, x, y) + c * args.target.channel_step, args.target.type,
                       pixel_at(args.source, x, y) + c * args.source.channel_step, args.source.type);
}
