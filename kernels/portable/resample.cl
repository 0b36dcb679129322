/* GB_METHOD_FLOAT for any matrices and encodings.
 *
 * A block makes GB_GROUP rows. First each thread filters one source column for all of them, into shared
 * memory; then each thread filters along one of those rows for GB_GROUP neighbouring outputs. So every
 * value that is loaded feeds GB_GROUP sums. Source columns beyond one block's worth take further rounds. */
#include "portable/pixels.h"

enum {
    THREADS = BLOCK_SIZE(GB_RESAMPLE_THREADS),
    PITCH = THREADS + 1, /* in pixels; puts the rows of one column into different banks */
    HANDLES_NON_FINITE = VARIANT == GB_RESAMPLE_NON_FINITE,
    ENLARGES = VARIANT == GB_RESAMPLE_ENLARGING,
    ONE_ROUND = VARIANT == GB_RESAMPLE_ONE_ROUND
};

typedef struct {
    EightFloats across[GB_STAGED_TAPS], down[GB_STAGED_TAPS];
    Pixel tile[GB_GROUP * PITCH];
} Shared;

STATIC_ASSERT(sizeof(Shared) == GB_RESAMPLE_SHARED(CHANNELS, THREADS), the_host_reserves_this_much);

/* A group's weights, and their copy in shared memory. Global loads return in order, so a weight from there
 * would wait behind the pixels that are fetched ahead. */
typedef struct {
    const GB_GLOBAL EightFloats *own;
    const LOCAL EightFloats *staged;
    int is_staged;
} Weights;

/* `staged` has those of `staged_group`, if they fit. */
GB_INLINE Weights weights_of(const gb_axis *groups, int group, const LOCAL EightFloats *staged,
                             int staged_group) {
    const int row = gb_axis_weight_row(groups, group);
    const Weights weights = {
        (const GB_GLOBAL EightFloats *)groups->weights + (gb_int64)row * groups->taps, staged,
        groups->taps <= GB_STAGED_TAPS && row == gb_axis_weight_row(groups, staged_group)};
    return weights;
}

GB_INLINE void stage_weights(LOCAL EightFloats *staged, const gb_axis *groups, int group, int thread) {
    const Weights weights = weights_of(groups, group, staged, group);
    NO_UNROLL
    for (int i = thread; weights.is_staged && i < groups->taps * GB_GROUP; i += THREADS)
        staged[i / GB_GROUP].at[i % GB_GROUP] = weights.own[i / GB_GROUP].at[i % GB_GROUP];
}

GB_INLINE void add_tap(Pixel *sums, Pixel pixel, Weights weights, int tap) {
    const EightFloats own = LOAD_EITHER(weights.is_staged, weights.staged + tap, weights.own + tap);
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        if (!HANDLES_NON_FINITE || own.at[i] != 0)
            add_weighted(&sums[i], own.at[i], pixel);
}

GB_INLINE int middle_tap(const gb_axis *axis, int output) {
    return gb_axis_first(axis, output) + axis->taps / 2;
}

GB_INLINE void snap_column(int format, Pixel *sums, const gb_axis *y, Column column, int group) {
    Pixel middles[GB_GROUP];
    load_column(format, middles, GB_GROUP, column, middle_tap(y, group * GB_GROUP), y->step);
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        snap_pixel(&sums[i], middles[i], y->snap);
}

GB_INLINE void sum_column(int format, Pixel *sums, const gb_stage_args *args, Column column, int group,
                          Weights weights) {
    const int first = gb_axis_first(&args->groups_y, group), taps = args->groups_y.taps;
    if (args->y.taps == 1) {
        load_column(format, sums, GB_GROUP, column, first, 1);
        return;
    }
    StoredPixel ahead[GB_GROUP_BATCH] = {{{0}}};
    NO_UNROLL
    for (int tap = 0; tap <= taps; tap += GB_GROUP_BATCH) {
        Pixel pixels[GB_GROUP_BATCH];
        decode_column(format, pixels, ahead, GB_GROUP_BATCH, column);
        if (tap < taps)
            fetch_column(format, ahead, GB_GROUP_BATCH, column, first + tap, 1);
        if (tap == 0)
            continue;
        UNROLL
        for (int i = 0; i < GB_GROUP_BATCH; i++)
            add_tap(sums, pixels[i], weights, tap - GB_GROUP_BATCH + i);
    }
    if (HANDLES_NON_FINITE && args->y.snap > 0)
        snap_column(format, sums, &args->y, column, group);
}

GB_INLINE void filter_column(LOCAL Shared *shared, const gb_stage_args *args, int thread, int position,
                             int group) {
    const Column column = {&args->source, gb_edge_source(position, args->x.source_size, args->x.edge),
                           args->y.source_size, args->y.edge};
    const Weights weights = weights_of(&args->groups_y, group, shared->down, group);
    Pixel sums[GB_GROUP] = {{{0}}};
    if (column.x != GB_OUTSIDE)
        WITH_INPUT_FORMAT(args->source.encoding, sum_column(format, sums, args, column, group, weights));
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        shared->tile[i * PITCH + thread] = sums[i];
}

/* `row` holds the source positions `held`. */
GB_INLINE void filter_row(Pixel *sums, const LOCAL Pixel *row, gb_span held, const gb_axis *groups, int group,
                          Weights weights) {
    const int first = gb_axis_first(groups, group), end = gb_min(held.end - first, groups->taps);

    NO_UNROLL
    for (int tap = gb_max(held.first - first, 0); tap < end; tap += GB_GROUP_BATCH) {
        UNROLL
        for (int i = 0; i < GB_GROUP_BATCH; i++)
            if (ONE_ROUND || tap + i < end)
                add_tap(sums, row[first - held.first + tap + i], weights, tap + i);
    }
}

GB_INLINE void snap_row(Pixel *sums, const LOCAL Pixel *row, gb_span held, const gb_axis *x, int group) {
    UNROLL
    for (int i = 0; i < GB_GROUP; i++) {
        const int middle = middle_tap(x, group * GB_GROUP + i);
        if (middle >= held.first && middle < held.end)
            snap_pixel(&sums[i], row[middle - held.first], x->snap);
    }
}

/* Snapping needs the middle taps after the sums. If they were in an earlier round, it takes a second sweep.
 */
GB_INLINE void sum_rows(Pixel (*sums)[GB_GROUP], LOCAL Shared *shared, const gb_stage_args *args,
                        gb_span groups, int group_y) {
    const gb_span reads = gb_axis_reads(&args->groups_x, groups);
    const int snaps = HANDLES_NON_FINITE && args->x.snap > 0;
    const int rounds = ONE_ROUND ? 1 : gb_ceil_div(gb_span_size(reads), THREADS),
              sweeps = snaps && rounds > 1 ? 2 : 1;
    NO_UNROLL
    for (int i = 0; i < sweeps * rounds; i++) {
        const int first = reads.first + (i < rounds ? i : i - rounds) * THREADS;
        const gb_span held = {first, gb_min(first + THREADS, reads.end)};
        EACH_THREAD (thread)
            if (first + thread < held.end)
                filter_column(shared, args, thread, first + thread, group_y);
        sync_block();
        EACH_THREAD (thread) {
            const int group = groups.first + thread / GB_GROUP;
            const LOCAL Pixel *row = shared->tile + thread % GB_GROUP * PITCH;
            if (group >= groups.end || args->x.taps == 1)
                continue;
            if (i < rounds)
                filter_row(
                    sums[turn], row, held, &args->groups_x, group,
                    weights_of(&args->groups_x, group, shared->across, (groups.first + groups.end) / 2));
            if (snaps && i >= (sweeps - 1) * rounds)
                snap_row(sums[turn], row, held, &args->x, group);
        }
        sync_block();
    }
}

/* Leaves the block's outputs in the tile, each column where the thread of that number will store it. */
GB_INLINE void filter_tile(LOCAL Shared *shared, const gb_stage_args *args, gb_span columns, int group_y) {
    const gb_span groups = {columns.first / GB_GROUP, gb_ceil_div(columns.end, GB_GROUP)};
    EACH_THREAD (thread) {
        stage_weights(shared->down, &args->groups_y, group_y, thread);
        stage_weights(shared->across, &args->groups_x, (groups.first + groups.end) / 2, thread);
    }
    sync_block();
    Pixel sums[TURNS][GB_GROUP] = {{{{0}}}};
    sum_rows(sums, shared, args, groups, group_y);
    EACH_THREAD (thread) {
        UNROLL
        for (int i = 0; i < GB_GROUP; i++)
            if (args->x.taps > 1)
                shared->tile[thread % GB_GROUP * PITCH + thread / GB_GROUP * GB_GROUP + i] = sums[turn][i];
    }
    sync_block();
}

GB_INLINE void store_column(int format, const gb_surface *target, const LOCAL Pixel *column, int x, int top) {
    const gb_span rows = {gb_max(top, target->window.rows.first),
                          gb_min(top + GB_GROUP, target->window.rows.end)};
    GB_GLOBAL byte *address = pixel_address(format, target, x, rows.first);
    NO_UNROLL
    for (int i = (rows.first - top) * PITCH; i < (rows.end - top) * PITCH;
         i += PITCH, address += target->window.stride)
        store_pixel(format, target, address, column[i]);
}

/* ---- Enlarging. So few taps would be mostly padding in a group, so a thread makes one column at a time.
 * ---- */

GB_INLINE void enlarge_column(int format, const gb_stage_args *args, const LOCAL Pixel *tile, int left, int x,
                              int top) {
    const int group = x / GB_GROUP, first = gb_axis_first(&args->x, x);
    const GB_GLOBAL EightFloats *of_group =
        weights_of(&args->groups_x, group, 0, group).own + (first - gb_axis_first(&args->groups_x, group));
    float weights[GB_ENLARGING_TAPS];
    UNROLL
    for (int tap = 0; tap < GB_ENLARGING_TAPS; tap++)
        weights[tap] = tap < args->x.taps ? of_group[tap].at[x % GB_GROUP] : 0;
    const gb_span rows = {gb_max(top, args->target.window.rows.first),
                          gb_min(top + GB_GROUP, args->target.window.rows.end)};
    const LOCAL Pixel *row = tile + (rows.first - top) * PITCH + (first - left);
    GB_GLOBAL byte *address = pixel_address(format, &args->target, x, rows.first);
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++, row += PITCH, address += args->target.window.stride) {
        Pixel sum = zero_pixel();
        UNROLL
        for (int tap = 0; tap < GB_ENLARGING_TAPS; tap++)
            if (tap < args->x.taps)
                add_weighted(&sum, weights[tap], row[tap]);
        store_pixel(format, &args->target, address, sum);
    }
}

GB_INLINE void enlarge_tile(LOCAL Shared *shared, const gb_stage_args *args, gb_span columns, int group_y) {
    const gb_span reads = gb_axis_reads(&args->x, columns);
    EACH_THREAD (thread)
        stage_weights(shared->down, &args->groups_y, group_y, thread);
    sync_block();
    EACH_THREAD (thread)
        if (reads.first + thread < reads.end)
            filter_column(shared, args, thread, reads.first + thread, group_y);
    sync_block();
    EACH_THREAD (thread) {
        NO_UNROLL
        for (int x = columns.first + thread; x < columns.end; x += THREADS)
            WITH_OUTPUT_FORMAT(args->target.encoding, enlarge_column(format, args, shared->tile, reads.first,
                                                                     x, group_y * GB_GROUP));
    }
}

STAGE_KERNEL(THREADS, ONE_ROUND || ENLARGES ? 3 : 2) {
    LOCAL Shared *own = (LOCAL Shared *)shared;
    const Tile tile = block_tile(&args->tiling, &args->target);
    const int group_y = tile.rows.first / GB_GROUP;
    if (ENLARGES) {
        enlarge_tile(own, args, tile.columns, group_y);
        return;
    }
    filter_tile(own, args, tile.columns, group_y);
    EACH_THREAD (thread)
        if (tile.columns.first + thread < tile.columns.end)
            WITH_OUTPUT_FORMAT(args->target.encoding,
                               store_column(format, &args->target, own->tile + thread,
                                            tile.columns.first + thread, group_y * GB_GROUP));
}
