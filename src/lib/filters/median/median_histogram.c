/* Perreault and Hébert's median in constant time: a histogram for each column slides down, and the window's
 * slides along those. Histograms have two levels of 16 bins, one vector each. The bins hold running totals,
 * so that a search is one comparison, and a fine level of the window is brought up to date only when the
 * median is in it. */
#include <string.h>

#include "lib/filters/median/median_methods.h"

enum {
    BINS = 16
};

typedef uint16_t totals __attribute__((vector_size(2 * BINS)));
typedef uint64_t total_words __attribute__((vector_size(2 * BINS)));

/* fine[b * columns + x] is that of bin b, so that sliding one bin goes through memory in order. */
typedef struct histograms {
    totals *coarse, *fine;
    ptrdiff_t columns;
} histograms;

#define FROM(n)                                                                                              \
    {                                                                                                        \
        (n) <= 0, (n) <= 1, (n) <= 2, (n) <= 3, (n) <= 4, (n) <= 5, (n) <= 6, (n) <= 7, (n) <= 8, (n) <= 9,  \
            (n) <= 10, (n) <= 11, (n) <= 12, (n) <= 13, (n) <= 14, 1                                         \
    }

/* What one value adds to the running totals. */
static const totals ONE_IN[BINS] = {FROM(0),  FROM(1),  FROM(2),  FROM(3), FROM(4),  FROM(5),
                                    FROM(6),  FROM(7),  FROM(8),  FROM(9), FROM(10), FROM(11),
                                    FROM(12), FROM(13), FROM(14), FROM(15)};

GB_INLINE void count_row(histograms h, const uint8_t *row, ptrdiff_t channels, bool enters) {
    for (ptrdiff_t x = 0; x < h.columns; x++) {
        const int high = row[x * channels] / BINS, low = row[x * channels] % BINS;
        h.coarse[x] += enters ? ONE_IN[high] : -ONE_IN[high];
        h.fine[high * h.columns + x] += enters ? ONE_IN[low] : -ONE_IN[low];
    }
}

/* The bin of the value with `rank` values before it. */
GB_INLINE int find_bin(const totals *running, int rank) {
    const total_words before = (total_words)(*running <= (uint16_t)rank) & 0x0001000100010001;
    return (int)((before[0] + before[1] + before[2] + before[3]) * 0x0001000100010001 >> 48);
}

/* From the window at column `from` to that at x. One that is too far behind is summed anew. */
GB_INLINE void catch_up(totals *window, const totals *columns, int from, int x, int side) {
    totals sum = *window;
    if (2 * (x - from) >= side) {
        sum = columns[x];
        for (int i = 1; i < side; i++)
            sum += columns[x + i];
    } else {
        for (int i = from; i < x; i++)
            sum += columns[i + side] - columns[i];
    }
    *window = sum;
}

GB_INLINE void make_row(histograms h, uint8_t *out, ptrdiff_t channels, int side, int rank) {
    totals coarse = {0}, fine[BINS] = {0};
    int fine_at[BINS];
    for (int bin = 0; bin < BINS; bin++)
        fine_at[bin] = -side;
    for (int x = 0; x < side - 1; x++)
        coarse += h.coarse[x];
    for (int x = 0; x + side <= h.columns; x++) {
        coarse += h.coarse[x + side - 1];
        const totals window = coarse;
        const int bin = find_bin(&window, rank), before = bin > 0 ? window[bin - 1] : 0;
        catch_up(&fine[bin], h.fine + bin * h.columns, fine_at[bin], x, side);
        fine_at[bin] = x;
        out[x * channels] = (uint8_t)(bin * BINS + find_bin(&fine[bin], rank - before));
        coarse -= h.coarse[x];
    }
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    return gb_align((size_t)(width + 2 * stage->parameters.reach_x) * (BINS + 1) * sizeof(totals));
}

GB_INLINE void make_tile(const gb_tile *tile) {
    const gb_parameters *p = &tile->stage->parameters;
    const int channels = tile->stage->source.channels, width = gb_span_size(tile->columns),
              above = 2 * p->reach_y;
    histograms h = {.coarse = (totals *)gb_tile_arena(tile).base, .columns = width + 2 * p->reach_x};
    h.fine = h.coarse + h.columns;
    for (int c = 0; c < channels; c++) {
        memset(h.coarse, 0, scratch_bytes(tile->stage, width));
        for (int y = tile->rows.first - above; y < tile->rows.end; y++) {
            count_row(h, (const uint8_t *)gb_operation_source(tile, y + above) + c, channels, true);
            if (y < tile->rows.first)
                continue;
            make_row(h, gb_tile_target(tile, y) + c, channels, 2 * p->reach_x + 1, gb_median_rank(p));
            count_row(h, (const uint8_t *)gb_operation_source(tile, y) + c, channels, false);
        }
    }
}

GB_VECTORISED(run, make_tile)

/* Odd, so that the bins' rows do not share cache sets. */
static int tile_width(const gb_stage *stage) {
    return gb_max(256, 6 * stage->parameters.reach_x) + 1;
}

static int start_rows(const gb_stage *stage) {
    return stage->parameters.reach_y / 2;
}

const gb_cpu_method gb_median_by_histogram = {tile_width, start_rows, scratch_bytes, run};
