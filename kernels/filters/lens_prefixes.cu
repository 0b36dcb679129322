/* gb_lens_prefixes of src/lib/filters/lens/lens.h. A warp walks along one row, a pixel to a lane. */
#include "pixels.h"

constexpr int BATCH = 4;

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 8) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int y = tile.rows.first + warp_index();
    if (y >= tile.rows.end)
        return;
    const auto *in = reinterpret_cast<const Vector<float, CHANNELS> *>(gb_window_row(&args.source.window, y));
    auto *out = reinterpret_cast<Vector<unsigned, CHANNELS> *>(gb_window_row(&args.target.window, y));
    Vector<unsigned, CHANNELS> carried = {};
    NO_UNROLL
    for (int first = 0; first < args.target.width; first += BATCH * GB_WARP) {
        Vector<float, CHANNELS> pixels[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            pixels[i] = in[gb_min(first + i * GB_WARP + lane_index(), args.source.width - 1)];
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            Vector<unsigned, CHANNELS> before;
            UNROLL
            for (int c = 0; c < CHANNELS; c++) {
                const unsigned own = unsigned(gb_box_steps(pixels[i][c], args.parameters.values[0]));
                const unsigned through = carried[c] + sum_through_lane(own);
                before[c] = through - own;
                carried[c] = shuffle(through, GB_WARP - 1);
            }
            if (first + i * GB_WARP + lane_index() < args.target.width)
                out[first + i * GB_WARP + lane_index()] = before;
        }
    }
}
