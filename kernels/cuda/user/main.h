/* The kernel around a user's filter, which follows this text. One compilation serves any number of channels.
 */
#define KERNEL_NAME user_kernel
#define CHANNELS 4
#include "cuda/user/interface.h"
#undef CHANNELS

namespace gb {

GB_INLINE void store_color(float *pixel, Color color, int channels) {
    /* In this form, equal channels give just their value. */
    pixel[0] =
        channels >= 3 ? color.r : color.r + 0.587F * (color.g - color.r) + 0.114F * (color.b - color.r);
    if (channels >= 3) {
        pixel[1] = color.g;
        pixel[2] = color.b;
    }
    if (channels % 2 == 0)
        pixel[channels - 1] = color.a;
}

KERNEL(gb_stage_args, GB_OPERATION_THREADS, 1) {
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int x = tile.columns.first + lane_index(), y = tile.rows.first + warp_index(),
              channels = args.target.encoding.channels;
    if (x < tile.columns.end && y < tile.rows.end)
        store_color(reinterpret_cast<float *>(gb_window_row(&args.target.window, y)) + gb_int64(x) * channels,
                    filter(Image(args), x, y) * args.parameters.values[1], channels);
}

} // namespace gb
