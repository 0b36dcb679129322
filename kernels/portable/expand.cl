/* GB_METHOD_EXPAND. VARIANT is 1 if colour is weighted by alpha.
 *
 * A thread walks down four columns of bytes and keeps the four rows of cells around it, already expanded
 * along their length. */
#include "portable/common.h"

#include "lib/plan/pyramid.h"

enum {
    CELL = GB_PYRAMID_CELL,
    CELLS = GB_SPLINE_CELLS
};

/* What one column reads in each row of cells. */
typedef struct {
    int first;
    unsigned weights[CELLS];
} Taps;

typedef struct {
    unsigned sums[CELLS];
    unsigned translucent; /* for alpha: a bit for each of the rows, if any of its cells is */
} Around;

/* Columns beyond the image's right edge compute on its last pixel, and are not stored. */
GB_INLINE Taps taps_of(const gb_surface *target, int first_sample, int i) {
    const int x = gb_min(CHANNELS == 3 ? (first_sample + i) / 3 : first_sample / CHANNELS + i / CHANNELS,
                         target->width - 1);
    Taps taps;
    taps.first = (x / CELL + 1) * CHANNELS + (CHANNELS == 3 ? first_sample + i : i) % CHANNELS;
    UNROLL
    for (int k = 0; k < CELLS; k++)
        taps.weights[k] = gb_expand_weight(x % CELL, k);
    return taps;
}

GB_INLINE void push_row(Around *around, const Taps *taps, const GB_GLOBAL unsigned short *cells) {
    unsigned sum = 0, common = ~0U;
    UNROLL
    for (int k = 0; k < CELLS; k++) {
        const unsigned cell = cells[taps->first + k * CHANNELS];
        sum += taps->weights[k] * cell;
        common &= cell;
    }
    UNROLL
    for (int k = 0; k < CELLS; k++)
        around->sums[k] = k + 1 < CELLS ? around->sums[(k + 1) % CELLS] : sum;
    around->translucent = (around->translucent << 1 | (common != GB_PYRAMID_FULL)) % (1 << CELLS);
}

GB_INLINE int sum_down(const Around *around, int phase, unsigned sum, int shift) {
    UNROLL
    for (int k = 0; k < CELLS; k++)
        sum += gb_expand_weight(phase, k) * (around->sums[k] >> shift);
    return (int)sum;
}

GB_INLINE unsigned make_word(const Around *around, int phase) {
    int levels[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        levels[i] = sum_down(&around[i], phase, GB_EXPAND_BIAS, GB_EXPAND_SHIFT) >> 8;
    UNROLL
    for (int pixel = 0; VARIANT && pixel + CHANNELS <= 4; pixel += CHANNELS) {
        if (!around[pixel + CHANNELS - 1].translucent)
            continue;
        UNROLL
        for (int i = pixel; i < pixel + CHANNELS; i++)
            levels[i] = sum_down(&around[i], phase, 0, 0);
        gb_expand_weighted(levels + pixel, CHANNELS);
    }
    return pack_low_bytes(levels[0], levels[1], levels[2], levels[3]);
}

GB_INLINE void store_word(const gb_surface *target, int sample, int y, unsigned word) {
    GB_GLOBAL byte *address = gb_window_row(&target->window, y) + sample;
    const int left = target->width * CHANNELS - sample;
    if (target->alignment >= 4 && left >= 4) {
        *(GB_GLOBAL unsigned *)address = word;
        return;
    }
    NO_UNROLL
    for (int i = 0; i < gb_min(left, 4); i++)
        address[i] = (byte)(word >> 8 * i);
}

GB_INLINE void walk_down(const gb_stage_args *args, int sample, gb_span rows) {
    Taps taps[4];
    Around around[4] = {{{0}, 0}};
    UNROLL
    for (int i = 0; i < 4; i++)
        taps[i] = taps_of(&args->target, sample, i);
    const int first = rows.first / CELL;
    NO_UNROLL
    for (int cell = first + 1 - CELLS; cell * CELL < rows.end; cell++) {
        UNROLL
        for (int i = 0; i < 4; i++)
            push_row(&around[i], &taps[i],
                     (const GB_GLOBAL unsigned short *)gb_window_row(&args->source.window, cell + CELLS));
        UNROLL
        for (int phase = 0; phase < CELL; phase++)
            if (cell * CELL + phase >= rows.first && cell * CELL + phase < rows.end)
                store_word(&args->target, sample, cell * CELL + phase, make_word(around, phase));
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    const Tile tile = block_tile(&args->tiling, &args->target);
    EACH_THREAD (thread)
        if (4 * thread < gb_span_size(tile.columns) * CHANNELS)
            walk_down(args, tile.columns.first * CHANNELS + 4 * thread, tile.rows);
}
