/* GB_METHOD_REDUCE. VARIANT is 1 if colour is weighted by alpha.
 *
 * First a thread walks down four columns of bytes, and leaves their sums for each row of cells in shared
 * memory. Then it sums along those rows, for one sample of each. */
#include "portable/common.h"

#include "lib/plan/pyramid.h"

enum {
    THREADS = GB_OPERATION_THREADS,
    CELL = GB_PYRAMID_CELL,
    CELLS = GB_SPLINE_CELLS,
    /* Plain sums go two to a word. */
    TERMS = VARIANT ? 4 : 2
};

/* A thread's four bytes of each row, which is clamped at both ends. */
typedef struct {
    int offsets[4];
    int is_word;
} Columns;

GB_INLINE Columns columns_at(const gb_surface *source, int x, int sample) {
    Columns columns;
    UNROLL
    for (int i = 0; i < 4; i++)
        columns.offsets[i] =
            gb_clamp(x + (sample + i) / CHANNELS, 0, source->width - 1) * CHANNELS + (sample + i) % CHANNELS;
    columns.is_word =
        source->alignment >= 4 && x + sample / CHANNELS >= 0 && x + (sample + 3) / CHANNELS < source->width;
    return columns;
}

GB_INLINE void load_rows(unsigned *words, const gb_window *window, const Columns *columns, int y) {
    if (columns->is_word) {
        UNROLL
        for (int i = 0; i < CELL; i++)
            words[i] = *(const GB_GLOBAL unsigned *)(nearest_row(window, y + i) + columns->offsets[0]);
        return;
    }
    UNROLL
    for (int i = 0; i < CELL; i++) {
        const GB_GLOBAL byte *row = nearest_row(window, y + i);
        words[i] = pack_low_bytes(row[columns->offsets[0]], row[columns->offsets[1]],
                                  row[columns->offsets[2]], row[columns->offsets[3]]);
    }
}

GB_INLINE int is_weighted(int sample) {
    return VARIANT && sample % CHANNELS != CHANNELS - 1;
}

GB_INLINE unsigned term_of(unsigned word, int i) {
    if (!VARIANT)
        return word >> 8 * i & 0xff00ff;
    return (word >> 8 * i & 255) * (is_weighted(i) ? word >> 8 * (i | (CHANNELS - 1)) & 255 : 1);
}

/* sums[j] has then seen j + 1 groups of rows. */
GB_INLINE void add_rows(unsigned (*sums)[TERMS], const unsigned *words) {
    UNROLL
    for (int i = 0; i < TERMS; i++) {
        UNROLL
        for (int j = CELLS - 1; j >= 0; j--) {
            sums[j][i] = j > 0 ? sums[gb_max(j - 1, 0)][i] : 0;
            UNROLL
            for (int row = 0; row < CELL; row++)
                sums[j][i] += gb_reduce_weight(CELL * j + row) * term_of(words[row], i);
        }
    }
}

GB_INLINE void store_sums(LOCAL unsigned short *between, const unsigned *sums) {
    UNROLL
    for (int i = 0; i < 4; i++) {
        const unsigned sum = VARIANT ? sums[i % TERMS] : sums[i % 2] >> i / 2 * 16;
        between[i] = (unsigned short)(is_weighted(i) ? gb_reduce_weighted(sum) : sum);
    }
}

GB_INLINE void sum_down(LOCAL unsigned short *between, const gb_surface *source, Tile tile, int thread) {
    const Columns columns = columns_at(source, CELL * tile.columns.first - GB_PYRAMID_TAPS, 4 * thread);
    unsigned sums[CELLS][TERMS] = {{0}}, words[CELL], ahead[CELL];
    load_rows(ahead, &source->window, &columns, CELL * tile.rows.first - GB_PYRAMID_TAPS);
    NO_UNROLL
    for (int row = 1 - CELLS; row < gb_span_size(tile.rows); row++) {
        UNROLL
        for (int i = 0; i < CELL; i++)
            words[i] = ahead[i];
        if (row + 1 < gb_span_size(tile.rows))
            load_rows(ahead, &source->window, &columns, CELL * (tile.rows.first + row));
        add_rows(sums, words);
        if (row >= 0)
            store_sums(between + 4 * (row * THREADS + thread), sums[CELLS - 1]);
    }
}

GB_INLINE void sum_across(const LOCAL unsigned short *between, const gb_surface *target, Tile tile,
                          int sample) {
    const LOCAL unsigned short *taps = between + sample / CHANNELS * CELL * CHANNELS + sample % CHANNELS;
    NO_UNROLL
    for (int y = tile.rows.first; y < tile.rows.end; y++, taps += 4 * THREADS) {
        unsigned sum = 128;
        UNROLL
        for (int tap = 0; tap < GB_PYRAMID_TAPS; tap++)
            sum += gb_reduce_weight(tap) * taps[tap * CHANNELS];
        ((GB_GLOBAL unsigned short *)gb_window_row(
            &target->window, y))[tile.columns.first * CHANNELS + sample] = (unsigned short)(sum >> 8);
    }
}

STAGE_KERNEL(THREADS, 8) {
    const Tile tile = block_tile(&args->tiling, &args->target);
    EACH_THREAD (thread)
        sum_down((LOCAL unsigned short *)shared, &args->source, tile, thread);
    sync_block();
    EACH_THREAD (thread)
        if (thread < gb_span_size(tile.columns) * CHANNELS)
            sum_across((LOCAL unsigned short *)shared, &args->target, tile, thread);
}
