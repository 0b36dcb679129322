/* src/lib/filters/lens/lens_outwards.c explains the method. A thread keeps its column's sums in the target.
 */
#include "filters/sample_column.h"

GB_INLINE void add_to_row(const gb_operation_args &args, const SampleColumn &column, int y, float sum) {
    if (y >= column.rows.first && y < column.rows.end)
        *column.in<float>(args.target, y) += sum;
}

GB_INLINE void spread_row(const gb_operation_args &args, const SampleColumn &column, int y) {
    const gb_parameters &p = args.parameters;
    const float *middle = column.in<float>(args.source, y + p.reach_y) + p.reach_x * CHANNELS;
    const int nearest = gb_max(gb_max(column.rows.first - y, y + 1 - column.rows.end), 0);
    float sum = *middle;
    NO_UNROLL
    for (int distance = p.reach_y, half = 0; distance >= nearest; distance--) {
        NO_UNROLL
        for (; half < int(p.table[distance]); half++)
            sum += middle[-(half + 1) * CHANNELS] + middle[(half + 1) * CHANNELS];
        add_to_row(args, column, y - distance, sum);
        if (distance > 0)
            add_to_row(args, column, y + distance, sum);
    }
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    const gb_parameters &p = args.parameters;
    if (gb_span_size(column.rows) == 0)
        return;
    NO_UNROLL
    for (int y = column.rows.first - p.reach_y; y < column.rows.end + p.reach_y; y++) {
        if (y + p.reach_y < column.rows.end)
            *column.in<float>(args.target, y + p.reach_y) = 0;
        spread_row(args, column, y);
        if (y - p.reach_y >= column.rows.first) {
            float *out = column.in<float>(args.target, y - p.reach_y);
            *out = gb_snap(*out * p.values[0], column.in<float>(args.source, y)[p.reach_x * CHANNELS],
                           GB_MEAN_SNAP);
        }
    }
}
