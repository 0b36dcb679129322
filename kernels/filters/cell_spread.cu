/* For src/lib/filters/pixelate.c: every sample becomes its cell's. */
#include "filters/sample_column.h"

template <class T>
GB_INLINE void spread(const gb_operation_args &args) {
    const SampleColumn column(args);
    const int cell = column.sample / CHANNELS / args.parameters.reach_x * CHANNELS + column.sample % CHANNELS;
    NO_UNROLL
    for (int y = column.rows.first; y < column.rows.end; y++)
        *column.in<T>(args.target, y) = reinterpret_cast<const T *>(
            gb_window_row(&args.source.window, y / args.parameters.reach_y))[cell];
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    with_sample_type(args.source, [&](auto sample) { spread<decltype(sample)>(args); });
}
