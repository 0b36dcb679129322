/* GB_METHOD_INTEGER_BOX in one pass. Built for each CHANNELS and KIND.
 *
 * A thread slides a vertical window down a few columns. For each row the block takes the prefix sums of its
 * columns, into shared memory, and an output is the difference of two of them. Prefix sums may wrap around:
 * their differences are still right. */
#include "cuda/integer_box.h"

typedef Vector<unsigned, SLOTS> Sums;
typedef QuadWriter<TYPE> Writer;

constexpr int MAX_WARPS = GB_INTEGER_BOX_MAX_THREADS / GB_WARP, RUNS = COLUMNS / GB_QUAD;

struct Shared {
    Sums *totals, *prefixes;
    byte *staging;

    GB_MEMBER Shared() {
        byte *base = shared_memory() + GB_COLUMN_TABLE_BYTES(CHANNELS, block_threads());
        totals = reinterpret_cast<Sums *>(base);
        prefixes = reinterpret_cast<Sums *>(base + MAX_WARPS * 16);
        staging = base + MAX_WARPS * 16 + GB_PREFIX_BYTES(CHANNELS, unsigned(block_threads()));
    }
};

/* ---- Down the columns ---- */
GB_INLINE void add_segment(Sums (&sums)[COLUMNS], const Segment segment) {
    UNROLL
    for (int i = 0; i < SAMPLES; i++)
        sums[i / CHANNELS][i % CHANNELS] +=
            KIND == GB_BOX_OF_BYTES ? unpack_integer<GB_U16>(segment.at, i) : segment[i % SEGMENT_WORDS];
}

GB_INLINE void start_window(Sums (&sums)[COLUMNS], const gb_box_args &args, Columns &columns, int position,
                            int y) {
    gb_span rows = gb_box_window(&args.y, y);
    if (gb_span_size(args.segments.rows) > 0) {
        const int height = args.tiling.height, first = (y - args.target.window.rows.first) / height;
        const int count = gb_span_size(rows) / height;
        const bool held = position < args.target.width + 2 * GB_INTEGER_BOX_HALO(CHANNELS, args.x.radius);
        for (int i = 0; held && i < count; i++)
            add_segment(sums, *segment_at(args.segments, position, first + i));
        rows.first += count * height;
    }
    NO_UNROLL
    for (; rows.first < rows.end; rows.first += GB_MAX_SEGMENT_ROWS)
        add_segment(
            sums, sum_rows(args, columns, {rows.first, gb_min(rows.first + GB_MAX_SEGMENT_ROWS, rows.end)}));
}

GB_INLINE void slide_down(Sums (&sums)[COLUMNS], const gb_box_args &args, const Words &entering,
                          const Words &leaving) {
    UNROLL
    for (int i = 0; i < COLUMNS; i++) {
        const auto in = terms_of(args, entering, i), out = terms_of(args, leaving, i);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            sums[i][c] += in[c] - out[c];
    }
}

/* ---- Along the row ---- */

/* A column's sum on the second grid. The product is exact, so it can share the addition that settles it. */
GB_INLINE unsigned row_term(const gb_box_args &args, unsigned sum) {
    if (KIND == GB_BOX_OF_BYTES)
        return sum;
    return bit_cast<unsigned>(__builtin_fmaf(float(int(sum)), gb_box_step(&args.y), args.x.settle)) -
           bit_cast<unsigned>(args.x.settle);
}

/* The sum of the totals of the warps before this one. Lane 4k + c adds every eighth total of channel c. */
GB_INLINE Sums sum_of_earlier_warps(const Sums *totals) {
    const int lane = lane_index();
    unsigned share = 0;
    UNROLL
    for (int first = 0; first < MAX_WARPS; first += 8)
        if (first + lane / 4 < warp_index() && lane % 4 < CHANNELS)
            share += totals[first + lane / 4][lane % 4];
    UNROLL
    for (int distance = 4; distance < GB_WARP; distance *= 2)
        share += shuffle(share, lane ^ distance);
    Sums sums = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = shuffle(share, c);
    return sums;
}

GB_INLINE void publish_prefix_sums(const Shared &shared, const gb_box_args &args,
                                   const Sums (&sums)[COLUMNS]) {
    Sums terms[COLUMNS], own = {}, through_lane = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        UNROLL
        for (int i = 0; i < COLUMNS; i++)
            own[c] += terms[i][c] = row_term(args, sums[i][c]);
        through_lane[c] = sum_through_lane(own[c]);
    }
    if (lane_index() == GB_WARP - 1)
        shared.totals[warp_index()] = through_lane;
    sync_block();
    Sums prefix = sum_of_earlier_warps(shared.totals);
    Sums *slots = shared.prefixes + GB_PREFIX_SLOT(CHANNELS, COLUMNS * thread_index());
    UNROLL
    for (int i = 0; i < COLUMNS; i++) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            prefix[c] += terms[i][c] + (i == 0 ? through_lane[c] - own[c] : 0);
        slots[GB_PREFIX_SLOT(CHANNELS, i)] = prefix;
    }
    sync_block();
}

/* Where the prefix sums are at the two ends of the windows of a thread's first quad. */
struct Ends {
    const Sums *through[GB_QUAD], *before[GB_QUAD];

    GB_MEMBER Ends(const Sums *prefixes, int radius) {
        const int first = GB_INTEGER_BOX_HALO(CHANNELS, radius) + warp_index() * RUNS * Writer::WARP_PIXELS +
                          GB_QUAD * lane_index();
        UNROLL
        for (int i = 0; i < GB_QUAD; i++) {
            through[i] = prefixes + GB_PREFIX_SLOT(CHANNELS, unsigned(first + i + radius));
            before[i] = prefixes + GB_PREFIX_SLOT(CHANNELS, unsigned(first + i - radius - 1));
        }
    }

    GB_MEMBER void sum_windows(Pixel (&quad)[GB_QUAD], int run, float scale) const {
        const int slot = GB_PREFIX_SLOT(CHANNELS, run * Writer::WARP_PIXELS);
        UNROLL
        for (int i = 0; i < GB_QUAD; i++) {
            const Sums right = through[i][slot], left = before[i][slot];
            quad[i] = Pixel{};
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                quad[i][c] = float(int(right[c] - left[c])) * scale;
        }
    }
};

/* A mean of plain samples needs no clamping. */
GB_INLINE Writer::Words round_plain(const Pixel (&quad)[GB_QUAD], float scale) {
    float samples[QUAD_SAMPLES];
    UNROLL
    for (int i = 0; i < QUAD_SAMPLES; i++)
        samples[i] = __builtin_fmaf(quad[i / CHANNELS][i % CHANNELS], scale, GB_HALF);
    return Writer::pack(samples);
}

/* The warp's quads begin at column x. */
GB_INLINE void store_run(const gb_box_args &args, const Shared &shared, Pixel (&quad)[GB_QUAD],
                         gb_span columns, int y) {
    if (!IS_PLAIN)
        store_quads<F>(args.target, columns, y, quad, shared.staging);
    else
        Writer(args.target, columns.first, columns.end, y, shared.staging)
            .put(round_plain(quad, KIND == GB_BOX_OF_BYTES ? args.target.encoding.scale : 1), 0);
}

KERNEL(gb_box_args, GB_INTEGER_BOX_MAX_THREADS, 1) {
    constexpr int AHEAD = 2;
    const Shared shared;
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int position = tile.columns.first + COLUMNS * thread_index(), radius = args.y.radius;
    const int x = tile.columns.first + warp_index() * RUNS * Writer::WARP_PIXELS;
    const float scale = KIND == GB_BOX_OF_BYTES ? 1 : gb_box_step(&args.x) * args.x.scale;
    Columns columns(args.x, position - GB_INTEGER_BOX_HALO(CHANNELS, args.x.radius));
    Sums sums[COLUMNS] = {};
    start_window(sums, args, columns, position, tile.rows.first);
    const Ends ends(shared.prefixes, args.x.radius);
    NO_UNROLL
    for (int y = tile.rows.first; y < tile.rows.end; y++) {
        columns.prefetch(args.source.window, y + radius + 1 + AHEAD);
        columns.prefetch(args.source.window, y - radius + AHEAD);
        publish_prefix_sums(shared, args, sums);
        const Words entering = columns.load(extended_row(args, y + radius + 1), args.source.alignment);
        const Words leaving = columns.load(extended_row(args, y - radius), args.source.alignment);
        UNROLL
        for (int run = 0; run < RUNS; run++) {
            const gb_span rest = {x + run * Writer::WARP_PIXELS, tile.columns.end};
            if (rest.first >= rest.end)
                continue;
            Pixel quad[GB_QUAD];
            ends.sum_windows(quad, run, scale);
            store_run(args, shared, quad, rest, y);
        }
        columns.note_alpha(entering);
        slide_down(sums, args, entering, leaving);
    }
    columns.report_translucency(args.translucent);
}
