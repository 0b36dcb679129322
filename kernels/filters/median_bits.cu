/* The median of 16-bit or float samples, found two bits at a time by counting the window's smaller keys. */
#include "filters/sample_column.h"

#include "lib/filters/median/median.h"

template <class T>
GB_INLINE unsigned find_key(const gb_operation_args &args, const SampleColumn &column, int y) {
    const gb_parameters &p = args.parameters;
    unsigned found = 0;
    NO_UNROLL
    for (int shift = 8 * sizeof(T) - 2; shift >= 0; shift -= 2) {
        int smaller[3] = {};
        NO_UNROLL
        for (int dy = 0; dy <= 2 * p.reach_y; dy++) {
            const T *row = column.in<T>(args.source, y + dy);
            for (int dx = 0; dx <= 2 * p.reach_x; dx++) {
                const unsigned key =
                    sizeof(T) == 4 ? gb_float_to_key(row[dx * CHANNELS]) : row[dx * CHANNELS];
                UNROLL
                for (unsigned i = 0; i < 3; i++)
                    smaller[i] += key < (found | (i + 1) << shift);
            }
        }
        const int rank = gb_median_rank(&p);
        found |= unsigned((smaller[0] <= rank) + (smaller[1] <= rank) + (smaller[2] <= rank)) << shift;
    }
    return found;
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    NO_UNROLL
    for (int y = column.rows.first; y < column.rows.end; y++) {
        if (args.source.encoding.type == GB_U16)
            *column.in<unsigned short>(args.target, y) =
                (unsigned short)find_key<unsigned short>(args, column, y);
        else
            *column.in<unsigned>(args.target, y) = gb_key_to_float(find_key<unsigned>(args, column, y));
    }
}
