/* Erode and dilate with a small square, for aligned pixels of whole words and any edge but zero. A thread
 * walks down a column of words, and keeps the rows of its window in registers. */
#include "portable/extreme.h"

enum {
    MOST_SIDE = 2 * GB_MOST_SQUARE_REACH + 1,
    BATCH = 4
};

GB_INLINE unsigned across_row(int side, const gb_stage_args *args, const int *offsets, int y) {
    const gb_window *window = &args->source.window;
    const int is_inside = y >= window->rows.first && y < window->rows.end;
    const GB_GLOBAL byte *row =
        nearest_row(window, is_inside                  ? y
                            : args->y.edge == GB_CLAMP ? gb_clamp(y, 0, args->y.source_size - 1)
                                                       : gb_modulo(y, args->y.source_size));
    unsigned best = flipped(args, *(const GB_GLOBAL unsigned *)(row + offsets[0]));
    UNROLL
    for (int i = 1; i < side; i++)
        best = greater(best, flipped(args, *(const GB_GLOBAL unsigned *)(row + offsets[i])));
    return best;
}

GB_INLINE void walk_down(int reach, const gb_stage_args *args, int at, gb_span rows) {
    const int side = 2 * reach + 1, pixel = gb_pixel_bytes(&args->source.encoding),
              bytes = row_bytes_of(args);
    int offsets[MOST_SIDE];
    unsigned held[MOST_SIDE - 1 + BATCH];
    UNROLL
    for (int i = 0; i < side; i++) {
        const int wanted = at + (i - reach) * pixel;
        offsets[i] = wanted >= 0 && wanted < bytes ? wanted
                     : args->x.edge == GB_CLAMP    ? at /* which the window has anyway */
                                                   : wanted + (wanted < 0 ? bytes : -bytes);
    }
    UNROLL
    for (int i = 0; i < side - 1; i++)
        held[i] = across_row(side, args, offsets, rows.first - reach + i);
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y += BATCH) {
        UNROLL
        for (int i = 0; i < BATCH; i++)
            held[side - 1 + i] = across_row(side, args, offsets, y + reach + i);
        UNROLL
        for (int i = 0; i < BATCH; i += 2) { /* two windows share all but a row each */
            unsigned common = held[i + 1];
            UNROLL
            for (int n = 2; n < side; n++)
                common = greater(common, held[i + n]);
            UNROLL
            for (int n = 0; n < 2; n++)
                if (y + i + n < rows.end)
                    *(GB_GLOBAL unsigned *)(gb_window_row(&args->target.window, y + i + n) + at) =
                        unflipped(args, greater(common, held[i + n * side]));
        }
        UNROLL
        for (int i = 0; i < side - 1; i++)
            held[i] = held[i + BATCH];
    }
}

GB_INLINE void make_column(const gb_stage_args *args, int word, gb_span rows) {
    UNROLL
    for (int reach = 1; reach <= GB_MOST_SQUARE_REACH; reach++)
        if (reach == args->parameters.reach_x)
            walk_down(reach, args, 4 * word, rows);
}

STAGE_KERNEL(GB_OPERATION_THREADS, 8) {
    EACH_COLUMN(make_column);
}
