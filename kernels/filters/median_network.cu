/* A thread walks down a column, and sorts each row of its window once. */
#include "operation.h"

#include "filters/median.h"

template <int SIDE>
GB_INLINE void walk_down(const gb_operation_args &args, const SampleColumn &column) {
    byte lines[SIDE][SIDE] = {};
    NO_UNROLL
    for (int y = column.rows.first - (SIDE - 1); y < column.rows.end; y++) {
        const byte *entering = column.in<byte>(args.source, y + SIDE - 1);
        UNROLL
        for (int k = 0; k < SIDE * SIDE; k++)
            lines[k / SIDE][k % SIDE] =
                k / SIDE + 1 < SIDE ? lines[(k / SIDE + 1) % SIDE][k % SIDE] : entering[k % SIDE * CHANNELS];
        gb_sort_few(lines[SIDE - 1], SIDE);
        if (y < column.rows.first)
            continue;
        byte ranks[GB_NETWORK_SIDE][GB_NETWORK_SIDE];
        UNROLL
        for (int k = 0; k < SIDE * SIDE; k++)
            ranks[k / SIDE][k % SIDE] = lines[k % SIDE][k / SIDE];
        *column.in<byte>(args.target, y) = gb_median_of_square(ranks, SIDE);
    }
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    if (gb_span_size(column.rows) == 0)
        return;
    if (args.parameters.reach_x == 1)
        walk_down<3>(args, column);
    else
        walk_down<5>(args, column);
}
