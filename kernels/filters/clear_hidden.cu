/* For src/lib/filters/median/median.c: colour becomes 0 where alpha is. */
#include "filters/sample_column.h"

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    const int to_alpha = CHANNELS - 1 - column.sample % CHANNELS;
    with_sample_type(args.source, [&](auto sample) {
        typedef decltype(sample) T;
        NO_UNROLL
        for (int y = column.rows.first; y < column.rows.end; y++) {
            const T *own = column.in<T>(args.source, y);
            *column.in<T>(args.target, y) = own[to_alpha] ? *own : 0;
        }
    });
}
