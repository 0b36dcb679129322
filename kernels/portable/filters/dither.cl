/* A thread makes one pixel of a few rows. */
#include "portable/pixels.h"

#include "lib/filters/dither.h"

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++)
        gb_dither_pixel(pixel_address(GB_U8, &args->target, x, y),
                        (const GB_GLOBAL unsigned short *)pixel_address(GB_U16, &args->source, x, y),
                        CHANNELS, gb_dither_threshold(x, y), args->target.encoding.weighted);
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_COLUMN(make_column);
}
