/* After a filter under a mask: mixes what it has made into the picture, which is the second side. */
#include "portable/filters/mask.h"

GB_INLINE void divide(Pixel *means, const Pixel *own, const gb_stage_args *args, int x, gb_span rows) {
    float weights[ROWS];
    load_samples(GB_F32, weights, &args->sides[2], x, rows);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const float gain = GB_DIVIDE(1.0F, weights[i] * gb_weighing_scale(args->sides[1].encoding.type));
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            means[i].at[c] = gb_unweigh(means[i].at[c], weights[i], gain, own[i].at[c]);
    }
}

GB_INLINE void store_mixed(int format, const gb_stage_args *args, int x, gb_span rows, const Pixel *pixels,
                           const float *coverage) {
    const int type = format & TYPE_BITS;
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const int y = rows.first + i;
        if (y < rows.end && coverage[i] > 0) {
            store_at(format, &args->target, x, y, pixels[i]);
        } else if (y < rows.end) {
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                store_sample(type, pixel_address(format, &args->target, x, y), c,
                             load_sample(type, pixel_address(format, &args->sides[1], x, y), c));
        }
    }
}

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    Pixel made[ROWS], own[ROWS];
    float coverage[ROWS];
    load_pixels(WORKING, made, &args->source, x, rows);
    load_coverage(coverage, args, x, rows);
    WITH_INPUT_FORMAT(args->sides[1].encoding, load_pixels(format, own, &args->sides[1], x, rows));
    if (args->parameters.options[GB_MASK_HAS_WEIGHTS])
        divide(made, own, args, x, rows);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            made[i].at[c] = gb_mix_in(own[i].at[c], made[i].at[c], coverage[i]);
    }
    WITH_OUTPUT_FORMAT(args->target.encoding, store_mixed(format, args, x, rows, made, coverage));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_COLUMN(make_column);
}
