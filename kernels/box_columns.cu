/* The vertical half of the box methods: a thread slides a window down part of one column, and stores
 * working values. Built for each CHANNELS, and HANDLES_NON_FINITE or not. */
#include "box_sum.h"

constexpr int BATCH = 4;

template <class F, int N>
GB_INLINE void fetch_rows(ColumnPiece<F, N> &piece, const gb_box_args &args, int x, int y) {
    piece.fetch(args.source, x, y, args.y.size, args.y.edge);
}

template <class F>
GB_INLINE BoxSum first_window(const gb_box_args &args, int x, int y) {
    BoxSum window = {};
    NO_UNROLL
    for (int which = 0; which < GB_WINDOW_RUNS; which++) {
        const gb_run run = gb_window_run(gb_box_window(&args.y, y), args.y.size, args.y.edge, which);
        NO_UNROLL
        for (int row = run.span.first; row < run.span.end; row += 2 * BATCH) {
            ColumnPiece<F, 2 * BATCH> piece;
            Pixel pixels[2 * BATCH];
            fetch_rows(piece, args, x, row);
            piece.decode(pixels, args.source);
            UNROLL
            for (int i = 0; i < 2 * BATCH; i++)
                window.add(box_term(args.y, pixels[i]), row + i < run.span.end ? run.times : 0);
        }
    }
    return window;
}

template <class F>
GB_INLINE void slide_down(const gb_box_args &args, int x, gb_span rows) {
    const int radius = args.y.radius;
    BoxSum window = first_window<F>(args, x, rows.first);
    ColumnPiece<F, 1> above;
    Pixel left[1]; /* the pixel that left last */
    fetch_rows(above, args, x, rows.first - radius - 1);
    above.decode(left, args.source);

    ColumnPiece<F, BATCH> entering_ahead = {}, leaving_ahead = {};
    byte *address = pixel_address<WorkingFormat>(args.target, x, rows.first);
    NO_UNROLL
    for (int y = rows.first - BATCH; y < rows.end; y += BATCH) {
        Pixel entering[BATCH], leaving[BATCH];
        entering_ahead.decode(entering, args.source);
        leaving_ahead.decode(leaving, args.source);
        fetch_rows(entering_ahead, args, x, y + BATCH + radius + 1);
        fetch_rows(leaving_ahead, args, x, y + BATCH - radius);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            if (y < rows.first || y + i >= rows.end)
                continue;
            const BoxSum next = box_term(args.y, entering[i]);
            StoredPixel<GB_F32>::store(address, box_result(args.y, window, left[0], entering[i]), true);
            address += args.target.window.stride;
            left[0] = leaving[i];
            window.add(box_term(args.y, leaving[i]), -1);
            window.add(next);
        }
    }
}

KERNEL(gb_box_args, GB_BOX_THREADS, HANDLES_NON_FINITE ? 3 : 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = tile.columns.first + thread_index();
    if (x < tile.columns.end)
        with_format<false>(args.source.encoding,
                           [&](auto format) { slide_down<decltype(format)>(args, x, tile.rows); });
}
