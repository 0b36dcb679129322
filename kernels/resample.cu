/* GB_METHOD_FLOAT for any matrices and encodings. Built for each CHANNELS, and CAREFUL or not.
 *
 * A block makes GB_GROUP rows. First each thread filters one source column for all of them, into shared
 * memory; then each thread filters along one of those rows for GB_GROUP neighbouring outputs. So every
 * value that is loaded feeds GB_GROUP sums. Source columns beyond one block's worth take further rounds. */
#include "pixels.h"

constexpr int THREADS = GB_RESAMPLE_THREADS;
constexpr int PITCH = THREADS + 1; /* in pixels; puts the rows of one column into different banks */

typedef Vector<float, GB_GROUP> GroupWeights;

struct GroupSums {
    Pixel sum[GB_GROUP];
    Pixel centre[GB_GROUP]; /* 0 unless the axis is centred */

    GB_MEMBER void add(const Pixel &pixel, const GroupWeights weights) {
        UNROLL
        for (int i = 0; i < GB_GROUP; i++) {
            if (CAREFUL && weights[i] == 0)
                continue;
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                sum[i][c] = __builtin_fmaf(weights[i], CAREFUL ? pixel[c] - centre[i][c] : pixel[c], sum[i][c]);
        }
    }

    GB_MEMBER Pixel result(int i) const {
        Pixel pixel = sum[i];
        UNROLL
        for (int c = 0; CAREFUL && c < CHANNELS; c++)
            pixel[c] += centre[i][c];
        return pixel;
    }
};

GB_INLINE const GroupWeights *group_weights(const gb_axis &groups, int group) {
    return reinterpret_cast<const GroupWeights *>(groups.weights) + long(gb_axis_weight_row(&groups, group)) * groups.taps;
}

GB_INLINE int middle_tap(const gb_axis &axis, int output) {
    return gb_axis_first(&axis, output) + axis.taps / 2;
}

GB_INLINE void filter_column(Pixel *column, const gb_banded_args &args, int position, int group) {
    const int x = gb_edge_source(position, args.x.source_size, args.x.edge);
    GroupSums sums = {};
    if (x != GB_OUTSIDE) {
        UNROLL
        for (int i = 0; CAREFUL && args.y.centred && i < GB_GROUP; i++) {
            Pixel middle[1];
            load_column(middle, args.source, x, middle_tap(args.y, group * GB_GROUP + i), args.y.source_size, args.y.edge);
            sums.centre[i] = middle[0];
        }
        const GroupWeights *weights = group_weights(args.groups_y, group);
        const int first = gb_axis_first(&args.groups_y, group);
        NO_UNROLL
        for (int tap = 0; tap < args.groups_y.taps; tap += GB_GROUP_BATCH) {
            Pixel pixels[GB_GROUP_BATCH];
            load_column(pixels, args.source, x, first + tap, args.y.source_size, args.y.edge);
            UNROLL
            for (int i = 0; i < GB_GROUP_BATCH; i++)
                sums.add(pixels[i], weights[tap + i]);
        }
    }
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        column[i * PITCH] = sums.result(i);
}

/* `row` holds the source positions `round`. */
GB_INLINE void take_centres(GroupSums &sums, const Pixel *row, gb_span round, const gb_axis &x, int group) {
    UNROLL
    for (int i = 0; i < GB_GROUP; i++) {
        const int middle = middle_tap(x, group * GB_GROUP + i);
        if (middle >= round.first && middle < round.end)
            sums.centre[i] = row[middle - round.first];
    }
}

GB_INLINE void filter_row(GroupSums &sums, const Pixel *row, gb_span round, const gb_axis &groups, int group) {
    const int first = gb_axis_first(&groups, group);
    const int begin = gb_max(round.first - first, 0), end = gb_min(round.end - first, groups.taps);
    const GroupWeights *weights = group_weights(groups, group);
    /* Rounds and groups both begin at multiples of GB_GROUP from the block's first source column. */
    NO_UNROLL
    for (int tap = begin; tap < end; tap += GB_GROUP_BATCH) {
        UNROLL
        for (int i = 0; i < GB_GROUP_BATCH; i++)
            sums.add(Pixel(row[first - round.first + tap + i]), weights[tap + i]);
    }
}

/* Leaves values that are whole samples once they are scaled. */
GB_INLINE void round_to_odd(GroupSums &sums, float scale) {
    UNROLL
    for (int i = 0; i < GB_GROUP * CHANNELS; i++) {
        float &sum = sums.sum[i / CHANNELS][i % CHANNELS];
        sum = (bit_cast<float>(odd_bits(sum, scale)) - INTEGER_FLOATS) * (1 / scale);
    }
}

KERNEL(gb_banded_args, THREADS, CAREFUL ? 1 : 2) {
    Pixel *tile = reinterpret_cast<Pixel *>(shared_memory());
    const gb_span rows = args.target.window.rows;
    const int thread = thread_index(), group_y = rows.first / GB_GROUP + block_index() / args.tiling.across;
    const gb_span columns = block_tile(args.tiling, args.target).columns;
    const gb_span groups = {columns.first / GB_GROUP, gb_ceil_div(columns.end, GB_GROUP)};
    const gb_span reads = gb_axis_reads(&args.groups_x, groups);
    const int group_x = groups.first + thread / GB_GROUP;
    Pixel *own_row = tile + thread % GB_GROUP * PITCH;

    /* The middle taps are needed first. If they can be in a later round, they get a sweep of their own. */
    const bool centred = CAREFUL && args.x.centred, centre_sweep = centred && gb_span_size(reads) > THREADS;
    GroupSums sums = {};
    NO_UNROLL
    for (int sweep = centre_sweep ? 0 : 1; sweep < 2; sweep++) {
        NO_UNROLL
        for (int first = reads.first; first < reads.end; first += THREADS) {
            const gb_span round = {first, gb_min(first + THREADS, reads.end)};
            if (first + thread < round.end)
                filter_column(tile + thread, args, first + thread, group_y);
            sync_block();
            if (centred && group_x < groups.end)
                take_centres(sums, own_row, round, args.x, group_x);
            if (sweep == 1 && group_x < groups.end)
                filter_row(sums, own_row, round, args.groups_x, group_x);
            sync_block();
        }
    }

    /* Through shared memory once more, so that neighbouring threads store neighbouring pixels. */
    if (!CAREFUL && args.round_to_odd)
        round_to_odd(sums, args.target.encoding.scale);
    UNROLL
    for (int i = 0; i < GB_GROUP; i++)
        own_row[thread / GB_GROUP * GB_GROUP + i] = sums.result(i);
    sync_block();
    if (columns.first + thread >= columns.end)
        return;
    const int top = group_y * GB_GROUP, bottom = gb_min(top + GB_GROUP, rows.end);
    NO_UNROLL
    for (int y = gb_max(top, rows.first); y < bottom; y++)
        store_pixel(args.target, columns.first + thread, y, tile[(y - top) * PITCH + thread]);
}
