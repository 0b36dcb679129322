/* For the filters that change each pixel by itself. Define change_pixel(parameters, pixel) first. A thread
 * has all its loads under way before it stores. */
#ifndef GB_KERNELS_PORTABLE_FILTERS_EACH_PIXEL_H
#define GB_KERNELS_PORTABLE_FILTERS_EACH_PIXEL_H

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    const Column column = {&args->source, x, args->source_height, GB_CLAMP};
    Pixel pixels[GB_POINT_ROWS];
    WITH_INPUT_FORMAT(args->source.encoding,
                      load_column(format, pixels, GB_POINT_ROWS, column, rows.first, 1));
    UNROLL
    for (int i = 0; i < GB_POINT_ROWS; i++)
        change_pixel(&args->parameters, pixels[i].at);
    WITH_OUTPUT_FORMAT(args->target.encoding,
                       store_rows(format, &args->target, x, rows, pixels, GB_POINT_ROWS));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_COLUMN(make_column);
}

#endif
