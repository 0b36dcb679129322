/* gb_lens_spans of src/lib/filters/lens/lens.h. A thread makes a few rows at once, so that each source row is
 * fetched into the cache once for them all. The plan lets it read the rows that a last, short tile lacks. */
#include "portable/filters/sample_column.h"

enum {
    ROWS = GB_LENS_ROWS
};

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const gb_parameters *p = &args->parameters;
    const int stride = (int)args->source.window.stride, pixel = pixel_bytes(WORKING);
    gb_uint64 totals[ROWS] = {0};
    NO_UNROLL
    for (int dy = -p->reach_y; dy <= p->reach_y; dy++) {
        const int reach = (int)p->table[dy < 0 ? -dy : dy];
        const GB_GLOBAL byte *middle =
            sample_at(GB_F32, &args->source, sample + p->reach_x * CHANNELS, rows.first + p->reach_y + dy);
        const GB_GLOBAL byte *first = middle - reach * pixel, *end = middle + (reach + 1) * pixel;
        UNROLL
        for (int i = 0; i < ROWS; i++)
            totals[i] += load_sample(GB_F32, end + wide_product(i, stride), 0) -
                         load_sample(GB_F32, first + wide_product(i, stride), 0);
    }
    UNROLL
    for (int i = 0; i < ROWS; i++)
        if (rows.first + i < rows.end)
            *float_at(&args->target, sample, rows.first + i) = (float)totals[i] * p->values[0];
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
