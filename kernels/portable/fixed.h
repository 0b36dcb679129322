/* GB_METHOD_FIXED, once its weights are known.
 *
 * A thread makes a run of outputs of one channel: first along a row, from the image into shared memory, then
 * down a column. The sums are floats, and exact, as they have fewer than 24 bits. */
#ifndef GB_KERNELS_PORTABLE_FIXED_H
#define GB_KERNELS_PORTABLE_FIXED_H

#include "portable/common.h"

#include "lib/plan/fixed_point.h"

enum {
    THREADS = BLOCK_SIZE(GB_FIXED_THREADS),
    RUN = 8,
    WIDTH = GB_FIXED_WIDTH(CHANNELS, THREADS),
    MOST_SAMPLES = THREADS / 2,
    PITCH = MOST_SAMPLES + 2,
    TAPS = GB_FIXED_TAPS,
    ROWS = GB_FIXED_ROWS + TAPS
};

/* For samples in units of 2^-149 the weights are scaled by 2^100, and the sums count in units of 2^-49. */
#define GAIN (FAST_SUBNORMALS ? 1.2676506e30F : 1.0F)
#define PER_UNIT (FAST_SUBNORMALS ? 562949953421312.0F : 1.0F)
#define UNIT (FAST_SUBNORMALS ? 1.7763568e-15F : 1.0F)

typedef struct {
    EightFloats across[TAPS / RUN], down[TAPS / RUN];
    int columns[MOST_SAMPLES + TAPS], rows[ROWS]; /* the sources of the tile's extended ones */
    unsigned short between[ROWS * PITCH];
} Shared;

STATIC_ASSERT(sizeof(Shared) == GB_FIXED_SHARED(THREADS), the_host_reserves_this_much);

/* Where a run's samples come from. */
enum {
    INNER_ROW,
    EXTENDED_ROW,
    COLUMN
};

typedef struct {
    const GB_GLOBAL byte *row;
    const LOCAL int *sources;
    const LOCAL unsigned short *column;
} Line;

GB_INLINE float sample_of(int kind, Line line, int i) {
    if (kind == EXTENDED_ROW)
        return integer_in_units(line.sources[i] == GB_OUTSIDE ? 0 : line.row[line.sources[i] * CHANNELS]);
    return integer_in_units(kind == COLUMN ? line.column[i * PITCH] : line.row[i * CHANNELS]);
}

/* Sample i is the one that output 0 has at tap i. It reads up to RUN - 1 taps too many. */
GB_INLINE void convolve(int kind, float *sums, const LOCAL EightFloats *weights, int taps, Line line) {
    float window[2 * RUN - 1];
    UNROLL
    for (int i = 0; i < RUN - 1; i++)
        window[RUN + i] = sample_of(kind, line, i);
    NO_UNROLL
    for (int first = 0; first < taps; first += RUN) {
        const EightFloats own = *weights++;
        UNROLL
        for (int i = 0; i < 2 * RUN - 1; i++)
            window[i] = i < RUN - 1 ? window[(RUN + i) % (2 * RUN - 1)] : sample_of(kind, line, first + i);
        UNROLL
        for (int tap = 0; tap < RUN; tap++) {
            if (tap % 2 == 1 && first + tap >= taps)
                break;
            UNROLL
            for (int i = 0; i < RUN; i++)
                sums[i] = __builtin_fmaf(own.at[tap], window[tap + i], sums[i]);
        }
    }
}

/* For each tap below TAPS; those beyond the kernel are 0. */
GB_INLINE void set_weights(LOCAL Shared *shared, int tap, float across, float down) {
    shared->across[tap / RUN].at[tap % RUN] = across * GAIN;
    shared->down[tap / RUN].at[tap % RUN] = down * GAIN;
}

GB_INLINE void find_extended(LOCAL int *sources, int count, const gb_axis *axis, int first, int thread) {
    NO_UNROLL
    for (int i = thread; i < count; i += THREADS)
        sources[i] = gb_edge_source(first - axis->taps / 2 + i, axis->source_size, axis->edge);
}

GB_INLINE void filter_rows(LOCAL Shared *shared, const gb_stage_args *args, Tile tile, int thread) {
    const int per_row = WIDTH * CHANNELS / RUN, at_once = THREADS / per_row;
    const int c = thread % CHANNELS, first = thread % per_row / CHANNELS * RUN;
    const int x = tile.columns.first - args->x.taps / 2, rows = gb_span_size(tile.rows) + args->y.taps - 1;
    const int is_inside = x >= 0 && x + WIDTH + TAPS <= args->x.source_size;
    NO_UNROLL
    for (int y = thread / per_row; thread < at_once * per_row && y < rows; y += at_once) {
        const Line line = {nearest_row(&args->source.window, shared->rows[y]) + c +
                               (is_inside ? (x + first) * CHANNELS : 0),
                           shared->columns + first, 0};
        float sums[RUN] = {0};
        if (shared->rows[y] != GB_OUTSIDE && is_inside)
            convolve(INNER_ROW, sums, shared->across, args->x.taps, line);
        else if (shared->rows[y] != GB_OUTSIDE)
            convolve(EXTENDED_ROW, sums, shared->across, args->x.taps, line);
        float least = sums[0];
        UNROLL
        for (int i = 0; i < RUN; i++) {
            shared->between[y * PITCH + (first + i) * CHANNELS + c] =
                (unsigned short)odd_bits(sums[i], PER_UNIT * (1 << GB_EXTRA_BITS));
            least = __builtin_fminf(least, sums[i]);
        }
        if (CHANNELS % 2 == 0 && args->translucent && c == CHANNELS - 1 && least < 255 * UNIT)
            *args->translucent = 1;
    }
}

GB_INLINE void filter_columns(const LOCAL Shared *shared, const gb_stage_args *args, Tile tile, int thread) {
    const float bias = (1 << (GB_EXTRA_BITS - 1)) * UNIT;
    const int sample = thread % MOST_SAMPLES, rows = gb_span_size(tile.rows);
    if (sample >= gb_span_size(tile.columns) * CHANNELS)
        return;
    NO_UNROLL
    for (int top = thread / MOST_SAMPLES * RUN; top < rows; top += THREADS / MOST_SAMPLES * RUN) {
        const Line line = {0, 0, shared->between + top * PITCH + sample};
        float sums[RUN] = {bias, bias, bias, bias, bias, bias, bias, bias};
        convolve(COLUMN, sums, shared->down, args->y.taps, line);
        GB_GLOBAL byte *out = gb_window_row(&args->target.window, tile.rows.first + top) +
                              tile.columns.first * CHANNELS + sample;
        UNROLL
        for (int i = 0; i < RUN; i++, out += args->target.window.stride)
            if (top + i < rows)
                *out = (byte)floor_bits(sums[i], PER_UNIT * (1.0F / (1 << GB_EXTRA_BITS)));
    }
}

/* After set_weights, with no barrier between. */
GB_INLINE void filter_tile(LOCAL Shared *shared, const gb_stage_args *args) {
    const Tile tile = block_tile(&args->tiling, &args->target);
    EACH_THREAD (thread) {
        find_extended(shared->columns, WIDTH + TAPS, &args->x, tile.columns.first, thread);
        find_extended(shared->rows, ROWS, &args->y, tile.rows.first, thread);
    }
    sync_block();
    EACH_THREAD (thread)
        filter_rows(shared, args, tile, thread);
    sync_block();
    EACH_THREAD (thread)
        filter_columns(shared, args, tile, thread);
}

#endif
