/* GB_METHOD_BYTE_BOX in one pass and in 32-bit integers. Built for each CHANNELS.
 *
 * A thread slides a vertical window down four columns. For each row the block takes the prefix sums of
 * its columns, into shared memory, and an output is the difference of two of them. Prefix sums may wrap
 * around: their differences are still right. */
#include "quads.h"

typedef Vector<unsigned, SLOTS> Sums;

/* The four columns of the extended image that a thread stands for. They all come from one quad of the
 * real image, which it sums as it lies and puts in order afterwards. */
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
    columns.aligned = args.source.aligned && columns.loaded % GB_QUAD == 0;
    return columns;
}

template <int TYPE> GB_INLINE unsigned unpack_integer(const Vector<unsigned, CHANNELS << TYPE> &words, int index) {
    return TYPE == GB_U8 ? pick_bytes(words[index / 4], 0, 0x4440 + index % 4)
                         : pick_bytes(words[index / 2], 0, index % 2 ? 0x4432 : 0x4410);
}

template <int TYPE>
GB_INLINE void add_rows(Sums (&sums)[GB_QUAD], const gb_window &window, gb_span rows, const Columns &columns, unsigned times) {
    constexpr int WORDS = CHANNELS << TYPE, BATCH = TYPE == GB_U8 ? 4 : 2;
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y += BATCH) {
        LooseWords<WORDS> batch[BATCH];
        UNROLL
        for (int k = 0; k < BATCH; k++)
            batch[k].fetch(nearest_row(window, y + k) + columns.loaded * WORDS, columns.aligned);
        UNROLL
        for (int k = 0; k < BATCH; k++) {
            const auto words = batch[k].words();
            UNROLL
            for (int i = 0; i < QUAD_SAMPLES; i++)
                sums[i / CHANNELS][i % CHANNELS] += (y + k < rows.end ? times : 0) * unpack_integer<TYPE>(words, i);
        }
    }
}

GB_INLINE void add_span(Sums (&sums)[GB_QUAD], const gb_box_args &args, gb_span rows, const Columns &columns, unsigned times) {
    gb_span blocks = {gb_max(gb_ceil_div(rows.first, GB_ROW_BLOCK), args.row_blocks.rows.first),
                      gb_min(rows.end / GB_ROW_BLOCK, args.row_blocks.rows.end)};
    const bool any = blocks.first < blocks.end;
    add_rows<GB_U16>(sums, args.row_blocks, blocks, columns, times);
    NO_UNROLL
    for (int side = 0; side < 1 + any; side++) {
        const gb_span rest = {side ? blocks.end * GB_ROW_BLOCK : rows.first, any && !side ? blocks.first * GB_ROW_BLOCK : rows.end};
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
    LooseWords<CHANNELS> loose;

    GB_MEMBER void fetch(const gb_box_args &args, int y, const Columns &columns) {
        const int source = gb_edge_source(y, args.y.size, args.y.edge);
        if (source == GB_OUTSIDE)
            loose = {};
        else
            loose.fetch(nearest_row(args.source.window, source) + columns.loaded * CHANNELS, columns.aligned);
    }
};

GB_INLINE void put_in_order(Sums (&ordered)[GB_QUAD], const Sums (&sums)[GB_QUAD], int order) {
    UNROLL
    for (int i = 0; i < GB_QUAD; i++)
        ordered[i] = sums[i];
    if (order == IN_ORDER)
        return;
    UNROLL
    for (int i = 0; i < QUAD_SAMPLES; i++) {
        const int place = order >> 4 * (i / CHANNELS) & 15, c = i % CHANNELS;
        ordered[i / CHANNELS][c] = place == 0 ? sums[0][c] : place == 1 ? sums[1][c] : place == 2 ? sums[2][c] : place == 3 ? sums[3][c] : 0;
    }
}

/* The sum of the totals of the warps before this one. Lane 4k + c adds every eighth total of channel c. */
GB_INLINE Sums sum_of_earlier_warps(const Sums *totals) {
    const int lane = lane_index();
    unsigned share = 0;
    UNROLL
    for (int first = 0; first < GB_WARP; first += 8)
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

/* Column 4 * thread + i goes to prefixes[i * threads + thread], which no access pattern has conflicts in. */
GB_INLINE void publish_prefix_sums(Sums *prefixes, Sums *totals, Sums (&quad)[GB_QUAD]) {
    const int lane = lane_index();
    Sums through_lane = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        UNROLL
        for (int i = 1; i < GB_QUAD; i++)
            quad[i][c] += quad[i - 1][c];
        through_lane[c] = quad[GB_QUAD - 1][c];
        UNROLL
        for (int distance = 1; distance < GB_WARP; distance *= 2)
            through_lane[c] += shuffle(through_lane[c], lane - distance) * (lane >= distance);
    }
    if (lane == GB_WARP - 1)
        totals[warp_index()] = through_lane;
    sync_block();
    const Sums earlier = sum_of_earlier_warps(totals);
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        Sums prefix = {};
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            prefix[c] = earlier[c] + through_lane[c] - quad[GB_QUAD - 1][c] + quad[i][c];
        prefixes[i * block_threads() + thread_index()] = prefix;
    }
    sync_block();
}

/* Returns whether the thread's outputs were all opaque. */
GB_INLINE bool store_windows(const gb_box_args &args, const WarpOutput &output, int y, const Sums *prefixes) {
    const int radius = args.x.radius, halo = GB_BYTE_BOX_HALO(radius), threads = block_threads();
    const int quad = gb_min(thread_index(), threads - 1 - halo / 2); /* idle lanes stay in range */
    const unsigned opaque = 255U * (2 * radius + 1) * (2 * args.y.radius + 1);
    bool all_opaque = true;
    float samples[QUAD_SAMPLES];
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        const int last = halo + i + radius, before = halo + i - radius - 1;
        const Sums through = prefixes[(last & 3) * threads + (last >> 2) + quad];
        const Sums upto = prefixes[(before & 3) * threads + (before >> 2) + quad];
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            samples[i * CHANNELS + c] = __builtin_fmaf(float(int(through[c] - upto[c])), args.target.encoding.scale, 0.5F);
        all_opaque &= through[CHANNELS - 1] - upto[CHANNELS - 1] == opaque;
    }
    store_quad_samples<GB_U8>(args.target, output, y, samples);
    return all_opaque;
}

KERNEL(gb_box_args, GB_BYTE_BOX_MAX_THREADS, 1) {
    Sums *totals = reinterpret_cast<Sums *>(shared_memory()), *prefixes = totals + GB_WARP;
    byte *staging = reinterpret_cast<byte *>(prefixes + GB_QUAD * block_threads()) + warp_index() * GB_STAGING_BYTES(CHANNELS);
    const Tile tile = block_tile(args.tiling, args.target);
    const WarpOutput output = warp_output(tile.columns, warp_index(), staging);
    const Columns columns = find_columns(args, tile.columns.first - GB_BYTE_BOX_HALO(args.x.radius) + GB_QUAD * thread_index());

    Sums sums[GB_QUAD] = {};
    start_window(sums, args, tile.rows.first, columns);
    bool opaque = true;
    NO_UNROLL
    for (int y = tile.rows.first; y < tile.rows.end; y++) {
        RowAhead entering, leaving;
        entering.fetch(args, y + args.y.radius + 1, columns);
        leaving.fetch(args, y - args.y.radius, columns);

        Sums quad[GB_QUAD];
        put_in_order(quad, sums, columns.order);
        publish_prefix_sums(prefixes, totals, quad);
        if (output.pixels > 0)
            opaque &= store_windows(args, output, y, prefixes);

        const auto in = entering.loose.words(), out = leaving.loose.words();
        UNROLL
        for (int i = 0; i < QUAD_SAMPLES; i++)
            sums[i / CHANNELS][i % CHANNELS] += unpack_integer<GB_U8>(in, i) - unpack_integer<GB_U8>(out, i);
    }
    if (CHANNELS % 2 == 0 && args.translucent && !opaque && GB_QUAD * lane_index() < output.pixels)
        *args.translucent = 1;
}
