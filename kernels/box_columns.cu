/* The vertical half of the box methods: a thread slides a window down part of one column, and stores
 * working values. Built for each CHANNELS, and CAREFUL or not. */
#include "box_sum.h"

constexpr int BATCH = 4;

template <int N> GB_INLINE void load_rows(Pixel (&pixels)[N], const gb_box_args &args, int x, int y) {
    load_column(pixels, args.source, x, y, args.y.size, args.y.edge);
}

GB_INLINE BoxSum first_window(const gb_box_args &args, int x, int y) {
    BoxSum window = {};
    NO_UNROLL
    for (int which = 0; which < GB_WINDOW_RUNS; which++) {
        const gb_run run = gb_window_run(gb_box_window(&args.y, y), args.y.size, args.y.edge, which);
        NO_UNROLL
        for (int row = run.span.first; row < run.span.end; row += 2 * BATCH) {
            Pixel pixels[2 * BATCH];
            load_rows(pixels, args, x, row);
            UNROLL
            for (int i = 0; i < 2 * BATCH; i++)
                window.add(box_term(args.y, pixels[i]), row + i < run.span.end ? run.times : 0);
        }
    }
    return window;
}

KERNEL(gb_box_args, GB_BOX_THREADS, 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = tile.columns.first + thread_index(), radius = args.y.radius;
    if (x >= tile.columns.end)
        return;
    BoxSum window = first_window(args, x, tile.rows.first);
    Pixel before[1];
    load_rows(before, args, x, tile.rows.first - radius - 1);
    BoxSum left = box_term(args.y, before[0]);

    NO_UNROLL
    for (int y = tile.rows.first; y < tile.rows.end; y += BATCH) {
        Pixel entering[BATCH], leaving[BATCH];
        load_rows(entering, args, x, y + radius + 1);
        load_rows(leaving, args, x, y - radius);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const BoxSum next = box_term(args.y, entering[i]);
            BoxSum ends = {};
            if (args.y.fraction > 0) {
                ends = left;
                ends.add(next);
            }
            if (y + i < tile.rows.end)
                store_samples<GB_F32>(gb_window_row(&args.target.window, y + i) + long(x) * CHANNELS * 4,
                                      box_result(args.y, window, ends), true);
            left = box_term(args.y, leaving[i]);
            window.add(left, -1);
            window.add(next);
        }
    }
}
