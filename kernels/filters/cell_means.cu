/* For src/lib/filters/pixelate.c. A cell is one pixel wide or one pixel tall, and the last may be short. */
#include "filters/sample_column.h"

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    const gb_parameters &p = args.parameters;
    const int left = column.sample / CHANNELS * p.reach_x,
              width = gb_min(p.reach_x, args.source.width - left);
    NO_UNROLL
    for (int y = column.rows.first; y < column.rows.end; y++) {
        const int count = width * gb_min(p.reach_y, args.source_height - y * p.reach_y);
        const gb_int64 step = p.reach_x > 1 ? WorkingFormat::PIXEL_BYTES : args.source.window.stride;
        const byte *first = pixel_address<WorkingFormat>(args.source, left, y * p.reach_y);
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += reinterpret_cast<const float *>(first + i * step)[column.sample % CHANNELS];
        *column.in<float>(args.target, y) = float(sum / count);
    }
}
