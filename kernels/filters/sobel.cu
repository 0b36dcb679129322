#include "filters/sample_column.h"

#include "lib/filters/sobel.h"

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    const bool is_alpha = args.parameters.values[0] > 0 && column.sample % CHANNELS == CHANNELS - 1;
    NO_UNROLL
    for (int y = column.rows.first; y < column.rows.end; y++) {
        const float *row = column.in<float>(args.source, y + 1);
        *column.in<float>(args.target, y) = is_alpha
                                                ? row[CHANNELS]
                                                : gb_sobel(column.in<float>(args.source, y), row,
                                                           column.in<float>(args.source, y + 2), CHANNELS);
    }
}
