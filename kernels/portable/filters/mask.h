/* What the two kernels of src/lib/filters/masked.c share. The mask is their first side, and a thread has
 * one pixel of a few rows. Rows past the tile's last repeat it, so that all loads can be under way at once.
 */
#ifndef GB_KERNELS_PORTABLE_FILTERS_MASK_H
#define GB_KERNELS_PORTABLE_FILTERS_MASK_H

#include "portable/pixels.h"

#include "lib/filters/coverage.h"

enum {
    ROWS = GB_MASK_ROWS
};

GB_INLINE int row_within(gb_span rows, int i) {
    return gb_min(rows.first + i, rows.end - 1);
}

GB_INLINE void load_samples(int type, float *samples, const gb_surface *from, int x, gb_span rows) {
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const unsigned bits = load_sample(type, gb_window_row(&from->window, row_within(rows, i)), x);
        samples[i] = unpack_sample(type, &bits, 0);
    }
}

GB_INLINE void load_pixels(int format, Pixel *pixels, const gb_surface *from, int x, gb_span rows) {
    const Column column = {from, x, from->window.rows.end, GB_CLAMP};
    load_column(format, pixels, ROWS, column, rows.first, 1);
}

GB_INLINE void load_coverage(float *coverage, const gb_stage_args *args, int x, gb_span rows) {
    const gb_surface *mask = &args->sides[0];
    if (mask->encoding.type == GB_U8)
        load_samples(GB_U8, coverage, mask, x, rows);
    else if (mask->encoding.type == GB_U16)
        load_samples(GB_U16, coverage, mask, x, rows);
    else
        load_samples(GB_F32, coverage, mask, x, rows);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const float share = gb_coverage_of(coverage[i], mask->encoding.full);
        coverage[i] = args->parameters.options[GB_MASK_INVERTED] ? 1 - share : share;
    }
}

#endif
