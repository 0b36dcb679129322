/* The horizontal half of the box methods: a block slides a window along part of one row of working values.
 * Each step's change is known in advance, so prefix sums of the changes give every pixel its window. */
#include "portable/box_sum.h"

enum {
    THREADS = BLOCK_SIZE(GB_BOX_ROW_THREADS(VARIANT))
};

#include "portable/scan.h"

STATIC_ASSERT(sizeof(Sum) <= GB_BOX_SUM_BYTES(VARIANT), the_host_reserves_enough);

GB_INLINE Pixel extended_pixel(const gb_stage_args *args, int position, int y) {
    const int x = gb_edge_source(position, args->box_x.size, args->box_x.edge);
    return x == GB_OUTSIDE ? zero_pixel()
                           : load_working(&args->source, gb_window_row(&args->source.window, y), x);
}

GB_INLINE void set_values(LOCAL Scan *scan, int index, const Sum *sums) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        set_value(scan, index, c, sums[c]);
}

/* The thread's share of the window of pixel x. */
GB_INLINE void set_first_window(LOCAL Scan *scan, const gb_stage_args *args, int x, int y, int thread) {
    const gb_box *box = &args->box_x;
    Sum share[CHANNELS];
    clear_sums(share);
    for (int i = 1; i < GB_SCAN_EACH; i++)
        set_values(scan, i * THREADS + thread, share);
    NO_UNROLL
    for (int which = 0; which < GB_WINDOW_RUNS; which++) {
        const gb_run run = gb_window_run(gb_box_window(box, x), box->size, box->edge, which);
        NO_UNROLL
        for (int position = run.span.first + thread; position < run.span.end; position += THREADS)
            add_pixel(share, box, extended_pixel(args, position, y), run.times);
    }
    set_values(scan, thread, share);
}

/* From the window of pixel x to the next. */
GB_INLINE void set_change(LOCAL Scan *scan, int index, const gb_stage_args *args, int x, int y) {
    const gb_box *box = &args->box_x;
    Sum change[CHANNELS];
    clear_sums(change);
    add_pixel(change, box, extended_pixel(args, x + box->radius + 1, y), 1);
    add_pixel(change, box, extended_pixel(args, x - box->radius, y), -1);
    set_values(scan, index, change);
}

GB_INLINE void store_mean(const LOCAL Scan *scan, int index, const gb_stage_args *args, int x, int y) {
    const gb_box *box = &args->box_x;
    const int has_ends = VARIANT != GB_BOX_OF_INTEGERS && box->fraction > 0;
    Sum window[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        window[c] = sum_before(scan, index, c);
#if VARIANT == GB_BOX_OF_INTEGERS
    if (args->translucent &&
        window[CHANNELS - 1] != 255U * (2 * box->radius + 1) * (2 * args->box_y.radius + 1))
        *args->translucent = 1;
#endif
    const Pixel mean =
        box_pixel(box, window, has_ends ? extended_pixel(args, x - box->radius - 1, y) : zero_pixel(),
                  has_ends ? extended_pixel(args, x + box->radius + 1, y) : zero_pixel());
    WITH_OUTPUT_FORMAT(args->target.encoding, store_at(format, &args->target, x, y, mean));
}

STAGE_KERNEL(THREADS, 8) {
    LOCAL Scan *scan = (LOCAL Scan *)shared;
    const Tile tile = block_tile(&args->tiling, &args->target);
    start_scan(scan);
    EACH_THREAD (thread)
        set_first_window(scan, args, tile.columns.first, tile.rows.first, thread);
    run_scan(scan);
    NO_UNROLL
    for (int x = tile.columns.first; x < tile.columns.end; x += SCAN_LENGTH) {
        EACH_THREAD (thread) {
            UNROLL
            for (int i = 0; i < SCAN_LENGTH; i += THREADS)
                set_change(scan, i + thread, args, x + i + thread, tile.rows.first);
        }
        run_scan(scan);
        EACH_THREAD (thread) {
            NO_UNROLL
            for (int i = thread; i < gb_min(SCAN_LENGTH, tile.columns.end - x); i += THREADS)
                store_mean(scan, i, args, x + i, tile.rows.first);
        }
    }
}
