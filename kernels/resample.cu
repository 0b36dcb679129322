/* GB_METHOD_FLOAT for any matrices and encodings. Built for each CHANNELS and VARIANT.
 *
 * A block makes GB_GROUP rows. First each thread filters one source column for all of them, into shared
 * memory; then each thread filters along one of those rows for GB_GROUP neighbouring outputs. So every
 * value that is loaded feeds GB_GROUP sums. Source columns beyond one block's worth take further rounds. */
#include "pixels.h"

constexpr int THREADS = GB_RESAMPLE_THREADS;
constexpr int PITCH = THREADS + 1; /* in pixels; puts the rows of one column into different banks */

constexpr bool HANDLES_NON_FINITE = VARIANT == GB_RESAMPLE_NON_FINITE,
               ONE_ROUND = VARIANT == GB_RESAMPLE_ONE_ROUND;

typedef Vector<float, GB_GROUP> GroupWeights;

typedef Pixel GroupSums[GB_GROUP];

GB_INLINE void add_tap(GroupSums &sums, const Pixel pixel, const GroupWeights weights) {
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        if (!HANDLES_NON_FINITE || weights[i] != 0)
            add_weighted(sums[i], weights[i], pixel);
}

struct Shared {
    GroupWeights across[GB_STAGED_TAPS], down[GB_STAGED_TAPS];
    Pixel tile[GB_GROUP * PITCH];
};
static_assert(sizeof(Shared) == GB_RESAMPLE_SHARED(CHANNELS), "the host reserves this much");

GB_INLINE const GroupWeights *group_weights(const gb_axis &groups, int group) {
    return reinterpret_cast<const GroupWeights *>(groups.weights) +
           gb_int64(gb_axis_weight_row(&groups, group)) * groups.taps;
}

/* Global loads return in order, so a weight from there would wait behind the pixels that are fetched ahead.
 * Gives the copy in shared memory, if the weights fit. */
GB_INLINE const GroupWeights *stage_weights(GroupWeights *staged, const gb_axis &groups, int group) {
    const GroupWeights *weights = group_weights(groups, group);
    if (!groups.weights || groups.taps > GB_STAGED_TAPS)
        return weights;
    NO_UNROLL
    for (int i = thread_index(); i < groups.taps * GB_GROUP; i += THREADS)
        staged[i / GB_GROUP][i % GB_GROUP] = weights[i / GB_GROUP][i % GB_GROUP];
    return staged;
}

GB_INLINE int middle_tap(const gb_axis &axis, int output) {
    return gb_axis_first(&axis, output) + axis.taps / 2;
}

template <class F, int N>
GB_INLINE void fetch_rows(ColumnPiece<F, N> &piece, const gb_banded_args &args, int x, int y) {
    piece.fetch(args.source, x, y, args.y.source_size, args.y.edge);
}

template <class F>
GB_INLINE void snap_column(GroupSums &sums, const gb_banded_args &args, int x, int group) {
    ColumnPiece<F, GB_GROUP> rows;
    Pixel middles[GB_GROUP];
    rows.fetch(args.source, x, middle_tap(args.y, group * GB_GROUP), args.y.source_size, args.y.edge,
               args.y.step);
    rows.decode(middles, args.source);
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        snap_pixel(sums[i], middles[i], args.y.snap);
}

template <class F>
GB_INLINE void sum_column(GroupSums &sums, const gb_banded_args &args, int x, int group,
                          const GroupWeights *weights) {
    const int first = gb_axis_first(&args.groups_y, group), end = first + args.groups_y.taps;
    if (args.y.taps == 1) {
        ColumnPiece<F, GB_GROUP> rows;
        fetch_rows(rows, args, x, first);
        rows.decode(sums, args.source);
        return;
    }
    ColumnPiece<F, GB_GROUP_BATCH> ahead = {};
    NO_UNROLL
    for (int y = first; y <= end; y += GB_GROUP_BATCH) {
        Pixel pixels[GB_GROUP_BATCH];
        ahead.decode(pixels, args.source);
        if (y < end)
            fetch_rows(ahead, args, x, y);
        if (y == first)
            continue;
        UNROLL
        for (int i = 0; i < GB_GROUP_BATCH; i++)
            add_tap(sums, pixels[i], *weights++);
    }
    if (HANDLES_NON_FINITE && args.y.snap > 0)
        snap_column<F>(sums, args, x, group);
}

GB_INLINE void filter_column(Pixel *column, const gb_banded_args &args, int position, int group,
                             const GroupWeights *weights) {
    const int x = gb_edge_source(position, args.x.source_size, args.x.edge);
    GroupSums sums = {};
    if (x != GB_OUTSIDE)
        with_format<false>(args.source.encoding,
                           [&](auto format) { sum_column<decltype(format)>(sums, args, x, group, weights); });
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        column[i * PITCH] = sums[i];
}

/* `row` holds the source positions `round`. */
GB_INLINE void filter_row(GroupSums &sums, const Pixel *row, gb_span round, const gb_axis &groups, int group,
                          const GroupWeights *weights) {
    const int first = gb_axis_first(&groups, group);
    const int begin = gb_max(round.first - first, 0), end = gb_min(round.end - first, groups.taps);
    weights += begin;
    const Pixel *pixels = row + first - round.first + begin;
    /* Rounds and groups both begin at multiples of GB_GROUP from the block's first source column. */
    NO_UNROLL
    for (int tap = begin; tap < end; tap += GB_GROUP_BATCH) {
        UNROLL
        for (int i = 0; i < GB_GROUP_BATCH; i++)
            add_tap(sums, *pixels++, *weights++);
    }
}

GB_INLINE void snap_row(GroupSums &sums, const Pixel *row, gb_span round, const gb_axis &x, int group) {
    UNROLL
    for (int i = 0; i < GB_GROUP; i++) {
        const int middle = middle_tap(x, group * GB_GROUP + i);
        if (middle >= round.first && middle < round.end)
            snap_pixel(sums[i], row[middle - round.first], x.snap);
    }
}

/* Leaves the block's outputs in `tile`, each column where the thread of that number will store it. */
GB_INLINE void filter_tile(Shared &shared, const gb_banded_args &args, gb_span columns, int group_y) {
    const gb_span groups = {columns.first / GB_GROUP, gb_ceil_div(columns.end, GB_GROUP)};
    const gb_span reads = gb_axis_reads(&args.groups_x, groups);
    const int thread = thread_index(), group_x = groups.first + thread / GB_GROUP;
    Pixel *own_row = shared.tile + thread % GB_GROUP * PITCH;
    const int typical = (groups.first + groups.end) / 2;
    const GroupWeights *down = stage_weights(shared.down, args.groups_y, group_y);
    const GroupWeights *across = stage_weights(shared.across, args.groups_x, typical);
    if (gb_axis_weight_row(&args.groups_x, group_x) != gb_axis_weight_row(&args.groups_x, typical))
        across = group_weights(args.groups_x, gb_min(group_x, groups.end - 1));
    sync_block();

    /* Snapping needs the middle taps after the sums. If they were in an earlier round, it takes a second
     * sweep. */
    const bool snaps = HANDLES_NON_FINITE && args.x.snap > 0;
    const int sweeps = snaps && gb_span_size(reads) > THREADS ? 2 : 1;
    GroupSums sums = {};
    NO_UNROLL
    for (int sweep = 0; sweep < sweeps; sweep++) {
        NO_UNROLL
        for (int first = reads.first; first < reads.end; first += THREADS) {
            const gb_span round = {first, gb_min(first + THREADS, reads.end)};
            if (first + thread < round.end)
                filter_column(shared.tile + thread, args, first + thread, group_y, down);
            if (args.x.taps == 1)
                return;
            sync_block();
            if (sweep == 0 && group_x < groups.end)
                filter_row(sums, own_row, round, args.groups_x, group_x, across);
            if (snaps && sweep == sweeps - 1 && group_x < groups.end)
                snap_row(sums, own_row, round, args.x, group_x);
            sync_block();
            if (ONE_ROUND)
                break;
        }
    }

    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        own_row[thread / GB_GROUP * GB_GROUP + i] = sums[i];
    sync_block();
}

template <class F>
GB_INLINE void store_column(const gb_surface &target, const Pixel *column, int x, int top) {
    const gb_span rows = {gb_max(top, target.window.rows.first),
                          gb_min(top + GB_GROUP, target.window.rows.end)};
    byte *address = pixel_address<F>(target, x, rows.first);
    NO_UNROLL
    for (int i = (rows.first - top) * PITCH; i < (rows.end - top) * PITCH;
         i += PITCH, address += target.window.stride)
        store_pixel<F>(target, address, column[i]);
}

KERNEL(gb_banded_args, THREADS, ONE_ROUND ? 3 : 2) {
    Shared &shared = *reinterpret_cast<Shared *>(shared_memory());
    const Tile tile = block_tile(args.tiling, args.target);
    const gb_span columns = tile.columns;
    const int group_y = tile.rows.first / GB_GROUP;
    filter_tile(shared, args, columns, group_y);
    const int x = columns.first + thread_index();
    if (x < columns.end)
        with_format<true>(args.target.encoding, [&](auto format) {
            store_column<decltype(format)>(args.target, shared.tile + thread_index(), x, group_y * GB_GROUP);
        });
}
