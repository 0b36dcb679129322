/* For src/lib/filters/pixelate.c. A cell is one pixel wide or one pixel tall, and the last may be short. */
#include "portable/double.h"
#include "portable/filters/sample_column.h"

GB_INLINE float mean_of(const GB_GLOBAL byte *first, gb_int64 step, int count) {
    Double sum = to_double(0);
    float spoiled = 0; /* the sum of what is not finite */
    for (int i = 0; i < count; i++) {
        const float value = *(const GB_GLOBAL float *)(first + i * step);
        sum = double_sum(sum, to_double(is_finite(value) ? value : 0));
        spoiled += is_finite(value) ? 0 : value;
    }
    return is_finite(spoiled) ? to_float(double_quotient(sum, count)) : spoiled;
}

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const gb_parameters *p = &args->parameters;
    const int left = sample / CHANNELS * p->reach_x, width = gb_min(p->reach_x, args->source.width - left);
    const gb_int64 step = p->reach_x > 1 ? pixel_bytes(WORKING) : args->source.window.stride;
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++)
        *float_at(&args->target, sample, y) =
            mean_of(sample_at(GB_F32, &args->source, left * CHANNELS + sample % CHANNELS, y * p->reach_y),
                    step, width * gb_min(p->reach_y, args->source_height - y * p->reach_y));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
