#include "portable/filters/sample_column.h"

#include "lib/filters/sobel.h"

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const int is_alpha = args->parameters.values[0] > 0 && sample % CHANNELS == CHANNELS - 1;
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++) {
        const GB_GLOBAL float *row = float_at(&args->source, sample, y + 1);
        *float_at(&args->target, sample, y) =
            is_alpha ? row[CHANNELS]
                     : gb_sobel(float_at(&args->source, sample, y), row,
                                float_at(&args->source, sample, y + 2), CHANNELS);
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
