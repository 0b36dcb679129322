/* The median of 16-bit or float samples, found two bits at a time by counting the window's smaller keys. */
#include "portable/filters/sample_column.h"

#include "lib/filters/median/median.h"

GB_INLINE unsigned find_key(int type, const gb_stage_args *args, int sample, int y) {
    const gb_parameters *p = &args->parameters;
    unsigned found = 0;
    NO_UNROLL
    for (int shift = (8 << type) - 2; shift >= 0; shift -= 2) {
        int smaller[3] = {0};
        NO_UNROLL
        for (int dy = 0; dy <= 2 * p->reach_y; dy++) {
            const GB_GLOBAL byte *row = sample_at(type, &args->source, sample, y + dy);
            for (int dx = 0; dx <= 2 * p->reach_x; dx++) {
                const unsigned bits = load_sample(type, row, dx * CHANNELS),
                               key = type == GB_F32 ? gb_float_to_key(bits) : bits;
                UNROLL
                for (unsigned i = 0; i < 3; i++)
                    smaller[i] += key < (found | (i + 1) << shift);
            }
        }
        const int rank = gb_median_rank(p);
        found |= (unsigned)((smaller[0] <= rank) + (smaller[1] <= rank) + (smaller[2] <= rank)) << shift;
    }
    return found;
}

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const int type = args->source.encoding.type;
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++)
        store_sample(type, gb_window_row(&args->target.window, y), sample,
                     type == GB_U16 ? find_key(GB_U16, args, sample, y)
                                    : gb_key_to_float(find_key(GB_F32, args, sample, y)));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
