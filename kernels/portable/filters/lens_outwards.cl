/* src/lib/filters/lens/lens_outwards.c explains the method. A thread keeps its column's sums in the target.
 */
#include "portable/filters/sample_column.h"

GB_INLINE void add_to_row(const gb_stage_args *args, int sample, gb_span rows, int y, float sum) {
    if (y >= rows.first && y < rows.end)
        *float_at(&args->target, sample, y) += sum;
}

GB_INLINE void spread_row(const gb_stage_args *args, int sample, gb_span rows, int y) {
    const gb_parameters *p = &args->parameters;
    const GB_GLOBAL float *middle = float_at(&args->source, sample + p->reach_x * CHANNELS, y + p->reach_y);
    const int nearest = gb_max(gb_max(rows.first - y, y + 1 - rows.end), 0);
    float sum = *middle;
    NO_UNROLL
    for (int distance = p->reach_y, reach = 0; distance >= nearest; distance--) {
        NO_UNROLL
        for (; reach < (int)p->table[distance]; reach++)
            sum += middle[-(reach + 1) * CHANNELS] + middle[(reach + 1) * CHANNELS];
        add_to_row(args, sample, rows, y - distance, sum);
        if (distance > 0)
            add_to_row(args, sample, rows, y + distance, sum);
    }
}

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const gb_parameters *p = &args->parameters;
    NO_UNROLL
    for (int y = rows.first - p->reach_y; y < rows.end + p->reach_y; y++) {
        if (y + p->reach_y < rows.end)
            *float_at(&args->target, sample, y + p->reach_y) = 0;
        spread_row(args, sample, rows, y);
        if (y - p->reach_y >= rows.first) {
            GB_GLOBAL float *out = float_at(&args->target, sample, y - p->reach_y);
            *out = gb_snap(*out * p->values[0], *float_at(&args->source, sample + p->reach_x * CHANNELS, y),
                           GB_MEAN_SNAP);
        }
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
