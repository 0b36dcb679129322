/* Before a mean under a mask: the coverage, or the picture times that. */
#include "portable/filters/mask.h"

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    float coverage[ROWS];
    load_coverage(coverage, args, x, rows);
    if (args->parameters.options[GB_MASK_ALONE]) {
        UNROLL
        for (int i = 0; i < ROWS; i++)
            ((GB_GLOBAL float *)gb_window_row(&args->target.window, row_within(rows, i)))[x] = coverage[i];
        return;
    }
    Pixel pixels[ROWS];
    WITH_INPUT_FORMAT(args->source.encoding, load_pixels(format, pixels, &args->source, x, rows));
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            pixels[i].at[c] =
                gb_weigh(pixels[i].at[c], coverage[i], gb_weighing_scale(args->source.encoding.type));
    }
    store_rows(WORKING, &args->target, x, rows, pixels, ROWS);
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_COLUMN(make_column);
}
