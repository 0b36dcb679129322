/* GB_METHOD_BYTE_BOX in one pass and in 32-bit integers. Built for each CHANNELS.
 *
 * A thread slides a vertical window down two quads of columns. For each row the block takes the prefix sums
 * of its columns, into shared memory, and an output is the difference of two of them. Prefix sums may wrap
 * around: their differences are still right. */
#include "quads.h"

typedef Vector<unsigned, SLOTS> Sums;

constexpr int COLUMNS = GB_BYTE_BOX_COLUMNS, QUADS = COLUMNS / GB_QUAD,
              MAX_WARPS = GB_BYTE_BOX_MAX_THREADS / GB_WARP;

/* Four columns of the extended image. They all come from one quad of the real image, which is
 * summed as it lies and put in order afterwards. */
struct Columns {
    int loaded; /* the quad's first column */
    int order;  /* a hexadecimal digit for each column: its place in the quad, or 4 for a zero */
    bool aligned;
};

constexpr int IN_ORDER = 0x3210;

GB_INLINE Columns find_columns(const gb_box_args &args, int first) {
    int sources[GB_QUAD];
    Columns columns = {args.x.size - GB_QUAD, 0, false};
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        sources[i] = gb_edge_source(first + i, args.x.size, args.x.edge);
        if (sources[i] != GB_OUTSIDE)
            columns.loaded = gb_min(columns.loaded, sources[i]);
    }
    UNROLL
    for (int i = 0; i < GB_QUAD; i++)
        columns.order |= (sources[i] == GB_OUTSIDE ? GB_QUAD : sources[i] - columns.loaded) << 4 * i;
    columns.aligned = args.source.alignment == 16 && columns.loaded % GB_QUAD == 0;
    return columns;
}

template <int TYPE>
GB_INLINE unsigned unpack_integer(const Vector<unsigned, CHANNELS << TYPE> &words, int index) {
    return TYPE == GB_U8 ? pick_bytes(words[index / 4], 0, 0x4440 + index % 4)
                         : pick_bytes(words[index / 2], 0, index % 2 ? 0x4432 : 0x4410);
}

template <int TYPE>
GB_INLINE void add_rows(Sums (&sums)[GB_QUAD], const gb_window &window, gb_span rows, const Columns &columns,
                        unsigned times) {
    constexpr int WORDS = CHANNELS << TYPE, BATCH = TYPE == GB_U8 ? 8 : 4;
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y += BATCH) {
        LooseWords<WORDS> batch[BATCH];
        UNROLL
        for (int k = 0; k < BATCH; k++)
            batch[k].fetch(nearest_row(window, y + k) + columns.loaded * WORDS, columns.aligned);
        /* Eight bytes, or four sums of 32, fit in 16 bits: so the batch is added two samples to a word. */
        Vector<unsigned, 2 *CHANNELS> pairs = {};
        UNROLL
        for (int k = 0; k < BATCH; k++) {
            const auto words = batch[k].words();
            UNROLL
            for (int i = 0; y + k < rows.end && i < 2 * CHANNELS; i++)
                pairs[i] +=
                    TYPE == GB_U8 ? pick_bytes(words[i / 2], 0, i % 2 ? 0x4342 : 0x4140) : words[i % WORDS];
        }
        UNROLL
        for (int i = 0; i < QUAD_SAMPLES; i++)
            sums[i / CHANNELS][i % CHANNELS] += times * unpack_integer<GB_U16>(pairs, i);
    }
}

GB_INLINE void add_span(Sums (&sums)[GB_QUAD], const gb_box_args &args, gb_span rows, const Columns &columns,
                        unsigned times) {
    gb_span blocks = {gb_max(gb_ceil_div(rows.first, GB_ROW_BLOCK), args.row_blocks.rows.first),
                      gb_min(rows.end / GB_ROW_BLOCK, args.row_blocks.rows.end)};
    const bool any = blocks.first < blocks.end;
    add_rows<GB_U16>(sums, args.row_blocks, blocks, columns, times);
    NO_UNROLL
    for (int side = 0; side < 1 + any; side++) {
        const gb_span rest = {side ? blocks.end * GB_ROW_BLOCK : rows.first,
                              any && !side ? blocks.first * GB_ROW_BLOCK : rows.end};
        add_rows<GB_U8>(sums, args.source.window, rest, columns, times);
    }
}

GB_INLINE void start_window(Sums (&sums)[GB_QUAD], const gb_box_args &args, int y, const Columns &columns) {
    NO_UNROLL
    for (int which = 0; which < GB_WINDOW_RUNS; which++) {
        gb_run run = gb_window_run(gb_box_window(&args.y, y), args.y.size, args.y.edge, which);
        while (run.span.first < run.span.end) {
            const gb_piece piece = gb_edge_piece(run.span, args.y.size, args.y.edge);
            const int last = piece.source + piece.direction * (piece.length - 1);
            add_span(sums, args, {gb_min(piece.source, last), gb_max(piece.source, last) + 1}, columns,
                     run.times * (piece.direction == 0 ? piece.length : 1));
            run.span.first += piece.length;
        }
    }
}

/* A row of the extended image, on its way. */
struct RowAhead {
    LooseWords<CHANNELS> quads[QUADS];

    GB_MEMBER void fetch(const gb_box_args &args, int y, const Columns (&columns)[QUADS]) {
        const int source = gb_edge_source(y, args.y.size, args.y.edge);
        const byte *row = nearest_row(args.source.window, source);
        if (source == GB_OUTSIDE) {
            *this = {};
        } else if (columns[0].aligned && columns[1].aligned) {
            UNROLL
            for (int q = 0; q < QUADS; q++)
                quads[q].fetch(row + columns[q].loaded * CHANNELS, true);
        } else {
            UNROLL
            for (int q = 0; q < QUADS; q++)
                quads[q].fetch(row + columns[q].loaded * CHANNELS, false);
        }
    }
};

GB_INLINE void put_in_order(Sums *ordered, const Sums (&sums)[GB_QUAD], int order) {
    UNROLL
    for (int i = 0; i < GB_QUAD; i++)
        ordered[i] = sums[i];
    if (order == IN_ORDER)
        return;
    UNROLL
    for (int i = 0; i < QUAD_SAMPLES; i++) {
        const int place = order >> 4 * (i / CHANNELS) & 15, c = i % CHANNELS;
        ordered[i / CHANNELS][c] = place == 0   ? sums[0][c]
                                   : place == 1 ? sums[1][c]
                                   : place == 2 ? sums[2][c]
                                   : place == 3 ? sums[3][c]
                                                : 0;
    }
    keep_branch();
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

/* Where the prefix sum of one of the block's columns is kept. The odd pitch avoids bank conflicts. */
GB_INLINE int slot_of(int column) {
    return (column & (COLUMNS - 1)) * (block_threads() + 1) + int(unsigned(column) / COLUMNS);
}

GB_INLINE void publish_prefix_sums(Sums *prefixes, Sums *totals, Sums (&own)[COLUMNS]) {
    Sums through_lane = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        UNROLL
        for (int i = 1; i < COLUMNS; i++)
            own[i][c] += own[i - 1][c];
        through_lane[c] = own[COLUMNS - 1][c];
        UNROLL
        for (int distance = 1; distance < GB_WARP; distance *= 2)
            through_lane[c] = add_earlier_lane(through_lane[c], distance);
    }
    if (lane_index() == GB_WARP - 1)
        totals[warp_index()] = through_lane;
    sync_block();
    const Sums earlier = sum_of_earlier_warps(totals);
    UNROLL
    for (int i = 0; i < COLUMNS; i++) {
        Sums prefix = {};
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            prefix[c] = own[i][c] + (earlier[c] + through_lane[c] - own[COLUMNS - 1][c]);
        prefixes[slot_of(COLUMNS * thread_index() + i)] = prefix;
    }
    sync_block();
}

typedef QuadWriter<GB_U8> Writer;

/* Stores the outputs of the quad at `column` of the tile. Returns the least of their sums of alpha. */
GB_INLINE unsigned store_windows(const gb_box_args &args, Writer &writer, int column, const Sums *prefixes) {
    const int radius = args.x.radius, middle = GB_BYTE_BOX_HALO(radius) + column;
    unsigned least_alpha = ~0U;
    float samples[QUAD_SAMPLES];
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        const Sums through = prefixes[slot_of(middle + i + radius)],
                   before = prefixes[slot_of(middle + i - radius - 1)];
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            samples[i * CHANNELS + c] =
                __builtin_fmaf(float(int(through[c] - before[c])), args.target.encoding.scale, GB_HALF);
        const unsigned alpha = through[CHANNELS - 1] - before[CHANNELS - 1];
        least_alpha = alpha < least_alpha ? alpha : least_alpha;
    }
    writer.put(Writer::pack(samples), args.target.window.stride);
    return least_alpha;
}

GB_INLINE void slide_down(Sums (&sums)[QUADS][GB_QUAD], const RowAhead &entering, const RowAhead &leaving) {
    UNROLL
    for (int q = 0; q < QUADS; q++) {
        const auto in = entering.quads[q].words(), out = leaving.quads[q].words();
        UNROLL
        for (int i = 0; i < QUAD_SAMPLES; i++)
            sums[q][i / CHANNELS][i % CHANNELS] +=
                unpack_integer<GB_U8>(in, i) - unpack_integer<GB_U8>(out, i);
    }
}

KERNEL(gb_box_args, GB_BYTE_BOX_MAX_THREADS, 1) {
    Sums *totals = reinterpret_cast<Sums *>(shared_memory()), *prefixes = totals + GB_WARP;
    byte *staging = reinterpret_cast<byte *>(prefixes + COLUMNS * (block_threads() + 1));
    const Tile tile = block_tile(args.tiling, args.target);
    Columns columns[QUADS];
    Sums sums[QUADS][GB_QUAD] = {};
    UNROLL
    for (int q = 0; q < QUADS; q++) {
        columns[q] = find_columns(args, tile.columns.first - GB_BYTE_BOX_HALO(args.x.radius) +
                                            COLUMNS * thread_index() + GB_QUAD * q);
        start_window(sums[q], args, tile.rows.first, columns[q]);
    }

    /* Each warp stores two runs of quads. Lanes past the tile repeat its last quad. */
    const int first = tile.columns.first + warp_index() * Writer::WARP_PIXELS,
              second = first + block_threads() * GB_QUAD;
    Writer writers[QUADS] = {{args.target, first, tile.columns.end, tile.rows.first, staging},
                             {args.target, second, tile.columns.end, tile.rows.first, staging}};
    const int last_quad = (gb_span_size(tile.columns) - 1) / GB_QUAD;
    const unsigned opaque = 255U * (2 * args.x.radius + 1) * (2 * args.y.radius + 1);
    bool translucent = false;
    NO_UNROLL
    for (int y = tile.rows.first; y < tile.rows.end; y++) {
        RowAhead entering, leaving;
        entering.fetch(args, y + args.y.radius + 1, columns);
        leaving.fetch(args, y - args.y.radius, columns);
        prefetch_to_l2(nearest_row(args.source.window, y + args.y.radius + 2) + columns[0].loaded * CHANNELS);
        prefetch_to_l2(nearest_row(args.source.window, y - args.y.radius + 1) + columns[0].loaded * CHANNELS);
        Sums own[COLUMNS];
        UNROLL
        for (int q = 0; q < QUADS; q++)
            put_in_order(own + q * GB_QUAD, sums[q], columns[q].order);
        publish_prefix_sums(prefixes, totals, own);
        UNROLL
        for (int q = 0; q < QUADS; q++)
            if (writers[q].pixels > 0)
                translucent |=
                    store_windows(args, writers[q],
                                  GB_QUAD * gb_min(q * block_threads() + thread_index(), last_quad),
                                  prefixes) < opaque;
        slide_down(sums, entering, leaving);
    }
    if (CHANNELS % 2 == 0 && args.translucent && translucent)
        *args.translucent = 1;
}
