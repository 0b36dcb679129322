/* For src/lib/filters/median/median.c: colour becomes 0 where alpha is. */
#include "portable/filters/sample_column.h"

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const int type = args->source.encoding.type, alpha = sample - sample % CHANNELS + CHANNELS - 1;
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++) {
        const GB_GLOBAL byte *row = gb_window_row(&args->source.window, y);
        store_sample(type, gb_window_row(&args->target.window, y), sample,
                     load_sample(type, row, alpha) ? load_sample(type, row, sample) : 0);
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
