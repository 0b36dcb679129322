/* Huang's median: a thread slides a histogram of its own down a column, and the median moves a bin at a time.
 */
#include "filters/sample_column.h"

#include "lib/filters/median/median.h"

constexpr int THREADS = GB_HISTOGRAM_THREADS, BATCH = 8;

struct Histogram {
    unsigned short *bins; /* THREADS apart, with a warp's in different banks */
    int median, below;

    /* The loads of a batch are all on their way before the first count. */
    template <int SIGN>
    GB_MEMBER void count_row(const byte *row, int side) {
        NO_UNROLL
        for (int first = 0; first < side; first += BATCH) {
            int values[BATCH];
            UNROLL
            for (int i = 0; i < BATCH; i++)
                values[i] = first + i < side ? row[(first + i) * CHANNELS] : 0;
            UNROLL
            for (int i = 0; i < BATCH; i++) {
                if (first + i < side) {
                    bins[values[i] * THREADS] += SIGN;
                    below += values[i] < median ? SIGN : 0;
                }
            }
        }
    }

    GB_MEMBER int find(int rank) {
        while (below > rank)
            below -= bins[--median * THREADS];
        while (below + bins[median * THREADS] <= rank)
            below += bins[median++ * THREADS];
        return median;
    }
};

KERNEL(gb_operation_args, THREADS, 4) {
    const SampleColumn column(args);
    if (gb_span_size(column.rows) == 0)
        return;
    const int side = 2 * args.parameters.reach_x + 1, above = 2 * args.parameters.reach_y;
    Histogram histogram = {reinterpret_cast<unsigned short *>(shared_memory()) +
                               lane_index() * (THREADS / GB_WARP) + warp_index(),
                           128, 0};
    for (int bin = 0; bin < 256; bin++)
        histogram.bins[bin * THREADS] = 0;
    NO_UNROLL
    for (int y = column.rows.first - above; y < column.rows.end; y++) {
        histogram.count_row<1>(column.in<byte>(args.source, y + above), side);
        if (y < column.rows.first)
            continue;
        *column.in<byte>(args.target, y) = byte(histogram.find(gb_median_rank(&args.parameters)));
        histogram.count_row<-1>(column.in<byte>(args.source, y), side);
    }
}
