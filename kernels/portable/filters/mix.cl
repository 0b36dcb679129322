/* A thread makes one pixel of a few rows. */
#include "portable/pixels.h"

#include "lib/filters/mix.h"

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    const gb_parameters *p = &args->parameters;
    const gb_surface *picture = &args->sides[0];
    const int column = x - p->options[GB_MIX_LEFT];
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++) {
        const Pixel made = load_pixel(WORKING, &args->source, x + p->reach_x, y + p->reach_y);
        const int row = y - p->options[GB_MIX_TOP];
        Pixel pixel = made;
        if (column >= 0 && column < picture->width && row >= picture->window.rows.first &&
            row < picture->window.rows.end) {
            WITH_INPUT_FORMAT(picture->encoding, pixel = load_pixel(format, picture, column, row));
            gb_mix_pixel(p, p->options[GB_MIX_KIND], CHANNELS, pixel.at, made.at);
        }
        WITH_OUTPUT_FORMAT(args->target.encoding, store_at(format, &args->target, x, y, pixel));
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_COLUMN(make_column);
}
