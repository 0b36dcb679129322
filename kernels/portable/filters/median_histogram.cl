/* Huang's median: a thread slides a histogram of its own down a column, and the median moves a bin at a time.
 */
#include "portable/filters/sample_column.h"

#include "lib/filters/median/median.h"

enum {
    THREADS = BLOCK_SIZE(GB_HISTOGRAM_THREADS),
    BATCH = 8
};

typedef struct {
    LOCAL unsigned short *bins; /* THREADS apart */
    int median, below;
} Histogram;

/* The loads of a batch are all on their way before the first count. */
GB_INLINE void count_row(Histogram *histogram, const GB_GLOBAL byte *row, int side, int times) {
    NO_UNROLL
    for (int first = 0; first < side; first += BATCH) {
        int values[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            values[i] = first + i < side ? row[(first + i) * CHANNELS] : 0;
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            if (first + i < side) {
                histogram->bins[values[i] * THREADS] += times;
                histogram->below += values[i] < histogram->median ? times : 0;
            }
        }
    }
}

GB_INLINE int find_median(Histogram *h, int rank) {
    while (h->below > rank)
        h->below -= h->bins[--h->median * THREADS];
    while (h->below + h->bins[h->median * THREADS] <= rank)
        h->below += h->bins[h->median++ * THREADS];
    return h->median;
}

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows, LOCAL unsigned short *bins) {
    const int side = 2 * args->parameters.reach_x + 1, above = 2 * args->parameters.reach_y;
    Histogram histogram = {bins, 128, 0};
    for (int bin = 0; bin < 256; bin++)
        bins[bin * THREADS] = 0;
    NO_UNROLL
    for (int y = rows.first - above; y < rows.end; y++) {
        count_row(&histogram, sample_at(GB_U8, &args->source, sample, y + above), side, 1);
        if (y < rows.first)
            continue;
        *sample_at(GB_U8, &args->target, sample, y) =
            (byte)find_median(&histogram, gb_median_rank(&args->parameters));
        count_row(&histogram, sample_at(GB_U8, &args->source, sample, y), side, -1);
    }
}

/* Neighbouring threads have their bins in different words, and so in different banks. */
STAGE_KERNEL(THREADS, 4) {
    EACH_SAMPLE(
        make_column(args, sample, tile.rows,
                    (LOCAL unsigned short *)shared + thread % (THREADS / 2) * 2 + thread / (THREADS / 2)));
}
