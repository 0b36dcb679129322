/* For src/lib/filters/pixelate.c: every sample becomes its cell's. */
#include "portable/filters/sample_column.h"

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const int type = args->source.encoding.type,
              cell = sample / CHANNELS / args->parameters.reach_x * CHANNELS + sample % CHANNELS;
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++)
        store_sample(
            type, gb_window_row(&args->target.window, y), sample,
            load_sample(type, gb_window_row(&args->source.window, y / args->parameters.reach_y), cell));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
