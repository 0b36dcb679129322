/* GB_METHOD_FLOAT_ROWS_FIRST, the last stage of the multi-rate Gaussian. An axis either interpolates between
 * four cells or is left alone.
 *
 * A thread walks down a column and keeps the four coarse rows around it, already interpolated along their
 * length. */
#include "portable/pixels.h"

enum {
    CELLS = GB_SPLINE_CELLS
};

/* Only floats are snapped. */
GB_INLINE Pixel blend(int format, const gb_axis *axis, int output, const Pixel *cells) {
    if (axis->taps == 1)
        return cells[CELLS - 1];
    const FourWords weights = *(const GB_GLOBAL FourWords *)gb_axis_weights(axis, output);
    Pixel sum = zero_pixel();
    UNROLL
    for (int i = 0; i < CELLS; i++)
        add_weighted(&sum, gb_float_of_bits(weights.at[i]), cells[i]);
    if ((format & TYPE_BITS) == GB_F32)
        snap_pixel(&sum, cells[CELLS / 2], axis->snap);
    return sum;
}

GB_INLINE Pixel along_row(int format, const gb_stage_args *args, int x, int coarse_y) {
    const GB_GLOBAL byte *row = gb_window_row(&args->source.window, coarse_y);
    Pixel cells[CELLS];
    UNROLL
    for (int i = 0; i < CELLS; i++)
        cells[i] = load_working(&args->source, row, gb_axis_first(&args->x, x) + gb_min(i, args->x.taps - 1));
    return blend(format, &args->x, x, cells);
}

GB_INLINE void walk_down(int format, const gb_stage_args *args, int x, gb_span rows) {
    Pixel around[CELLS] = {{{0}}};
    int coarse_y = gb_axis_first(&args->y, rows.first);
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++) {
        NO_UNROLL
        for (; coarse_y < gb_axis_first(&args->y, y) + args->y.taps; coarse_y++) {
            UNROLL
            for (int i = 1; i < CELLS; i++)
                around[i - 1] = around[i];
            around[CELLS - 1] = along_row(format, args, x, coarse_y);
        }
        store_at(format, &args->target, x, y, blend(format, &args->y, y, around));
    }
}

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    WITH_OUTPUT_FORMAT(args->target.encoding, walk_down(format, args, x, rows));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_COLUMN(make_column);
}
