/* A thread makes one pixel of a few rows. */
#include "portable/pixels.h"

#include "lib/filters/unsharp.h"

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++) {
        const Pixel blurred = load_pixel(WORKING, &args->source, x, y);
        Pixel pixel;
        WITH_INPUT_FORMAT(args->sides[0].encoding, pixel = load_pixel(format, &args->sides[0], x, y));
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            pixel.at[c] = gb_sharpen(pixel.at[c], blurred.at[c], args->parameters.values[0],
                                     args->parameters.values[1]);
        WITH_OUTPUT_FORMAT(args->target.encoding, store_at(format, &args->target, x, y, pixel));
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_COLUMN(make_column);
}
