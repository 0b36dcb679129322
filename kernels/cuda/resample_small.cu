/* GB_METHOD_FLOAT on a grid of finite working values that is too small to keep the other kernels' long
 * threads busy. A block makes part of one row: a thread sums one column, and then one output. Built for each
 * CHANNELS. */
#include "cuda/pixels.h"

constexpr int THREADS = GB_SMALL_THREADS, BATCH = 8;

GB_INLINE Pixel sum_column(const gb_stage_args &args, int x, int y) {
    const float *weights = gb_axis_weights(&args.y, y);
    Pixel sum = {};
    NO_UNROLL
    for (int tap = 0; tap < args.y.taps; tap += BATCH) {
        Pixel pixels[BATCH];
        load_column(WORKING, pixels, BATCH, {&args.source, x, args.y.source_size, args.y.edge},
                    gb_axis_first(&args.y, y) + tap, 1);
        UNROLL
        for (int i = 0; i < BATCH; i++)
            if (tap + i < args.y.taps)
                add_weighted(&sum, weights[tap + i], pixels[i]);
    }
    return sum;
}

KERNEL(gb_stage_args, THREADS, 4) {
    Pixel *sums = reinterpret_cast<Pixel *>(shared_memory());
    const Tile tile = block_tile(&args.tiling, &args.target);
    const gb_span reads = gb_axis_reads(&args.x, tile.columns);
    if (thread_index() < gb_span_size(reads)) {
        const int x = gb_edge_source(reads.first + thread_index(), args.x.source_size, args.x.edge);
        sums[thread_index()] = x == GB_OUTSIDE ? Pixel{} : sum_column(args, x, tile.rows.first);
    }
    sync_block();
    const int x = tile.columns.first + thread_index();
    if (x >= tile.columns.end)
        return;
    const float *weights = gb_axis_weights(&args.x, x);
    const Pixel *taps = sums + gb_axis_first(&args.x, x) - reads.first;
    Pixel sum = {};
    _Pragma("unroll 8") for (int tap = 0; tap < args.x.taps; tap++)
        add_weighted(&sum, weights[tap], taps[tap]);
    store_encoded(WORKING, pixel_address(WORKING, &args.target, x, tile.rows.first), sum, true);
}
