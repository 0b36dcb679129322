/* The first stage of the multi-rate Gaussian, for both axes decimated: the same sums
 * as resample.cu, with every pixel loaded and converted once. Built for each CHANNELS and SAMPLE_TYPE.
 *
 * A thread walks down four columns. Each row belongs to four cells of the coarse grid, so it keeps four
 * sums. Whenever one is complete the block puts it into shared memory, and decimates along that row. */
#include "cuda/quads.h"

constexpr int THREADS = GB_DECIMATE_THREADS, CELLS = GB_SPLINE_CELLS;
constexpr int WORDS = CHANNELS << SAMPLE_TYPE;
constexpr int BATCH = WORDS > 4 ? 2 : WORDS > 2 ? 4 : 8; /* rows */
constexpr bool SNAPS = SAMPLE_TYPE == GB_F32;

typedef Vector<float, 4> Weights;

struct Shared {
    Weights down[CELLS * GB_MAX_CELL]; /* for each row of four cells, its weight in the four sums */
    Weights across[GB_MAX_CELL];       /* the taps in order */
    Pixel rows[2][GB_QUAD][GB_DECIMATE_PITCH];
};
static_assert(sizeof(Shared) == GB_DECIMATE_SHARED(CHANNELS), "the host reserves this much");

/* Spread out, so that threads that read every second, fourth or eighth quad use different banks. */
GB_INLINE int slot_of(int quad) {
    return quad + (quad >> 3);
}

/* Decimation clamps. So a quad that is not wholly inside the image loads the nearest one that is. */
GB_INLINE int loaded_column(int column, int width) {
    return gb_clamp(column, 0, width - GB_QUAD);
}

/* Sum s takes cells s, s + 4 and so on of the tile, so its taps begin s cells down. Turning the weights in
 * this way saves moving the sums along. */
GB_INLINE void load_weights(Shared &shared, const gb_stage_args &args) {
    NO_UNROLL
    for (int row = thread_index(); row < args.y.taps; row += THREADS) {
        UNROLL
        for (int s = 0; s < CELLS; s++)
            shared.down[row][s] = args.y.weights[(row - s * args.y.step) & (args.y.taps - 1)];
    }
    if (thread_index() < args.x.step)
        shared.across[thread_index()] = reinterpret_cast<const Weights *>(args.x.weights)[thread_index()];
    sync_block();
}

/* The sums of a source column in a finished row. `origin` is the source column of the block's first quad. */
GB_INLINE Pixel column_sum(const Pixel (&row)[GB_QUAD][GB_DECIMATE_PITCH], int column, int origin,
                           int width) {
    const int quad = (column - origin) >> 2;
    return row[gb_clamp(column, 0, width - 1) - loaded_column(origin + GB_QUAD * quad, width)][slot_of(quad)];
}

GB_INLINE Pixel decimate_cell(const Shared &shared, int buffer, const gb_axis &x, int origin, int cell) {
    const auto &row = shared.rows[buffer];
    const int first = gb_axis_first(&x, cell), offset = first - origin;
    const auto *taps = reinterpret_cast<const float *>(shared.across);
    Pixel sum = {};
    if (first < 0 || first + x.taps > (x.source_size & -GB_QUAD)) {
        _Pragma("unroll 4") for (int tap = 0; tap < x.taps; tap++)
            add_weighted(&sum, taps[tap], column_sum(row, first + tap, origin, x.source_size));
    } else if (x.step == 2) {
        UNROLL
        for (int tap = 0; tap < 2 * CELLS; tap++)
            add_weighted(&sum, taps[tap],
                         row[((offset + (tap & 2)) & 2) + (tap & 1)][slot_of((offset + (tap & 6)) >> 2)]);
    } else {
        NO_UNROLL
        for (int i = 0; i < x.step; i += 4) {
            UNROLL
            for (int quad = 0; quad < 4; quad++) {
                const Weights weights = shared.across[i + quad];
                UNROLL
                for (int j = 0; j < GB_QUAD; j++)
                    add_weighted(&sum, weights[j], row[j][slot_of((offset >> 2) + i + quad)]);
            }
        }
    }
    if (SNAPS)
        snap_pixel(&sum, column_sum(row, first + x.taps / 2, origin, x.source_size), x.snap);
    return sum;
}

GB_INLINE void decimate_row(const Shared &shared, const gb_stage_args &args, gb_span cells, int y) {
    NO_UNROLL
    for (int cell = cells.first + thread_index(); cell < cells.end; cell += THREADS)
        store_encoded(WORKING, pixel_address(WORKING, &args.target, cell, y),
                      decimate_cell(shared, y & 1, args.x, gb_axis_first(&args.x, cells.first), cell), true);
}

/* A thread's four columns. */
template <class F>
struct Columns {
    const gb_surface &source;
    int offset;
    bool aligned;

    GB_MEMBER void fetch(LooseWords<WORDS> &words, int y) const {
        words.fetch(nearest_row(&source.window, y) + offset, aligned);
    }

    GB_MEMBER void fetch_batch(LooseWords<WORDS> (&rows)[BATCH], int y) const {
        if (aligned && y >= source.window.rows.first && y + BATCH <= source.window.rows.end) {
            const byte *address = gb_window_row(&source.window, y) + offset;
            UNROLL
            for (int i = 0; i < BATCH; i++, address += source.window.stride)
                rows[i].fetch(address, true);
            return;
        }
        UNROLL
        for (int i = 0; i < BATCH; i++)
            fetch(rows[i], y + i);
    }

    GB_MEMBER Pixel decode(const Vector<unsigned, WORDS> &words, int column) const {
        const gb_encoding encoding = known(F::CODE, source.encoding);
        Pixel pixel = {};
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            pixel[c] = unpack_sample(SAMPLE_TYPE, words.at, column * CHANNELS + c);
        gb_decode_pixel(&encoding, CHANNELS, pixel.at);
        return pixel;
    }
};

/* Puts the finished sum into shared memory as coarse row y, and clears it. */
template <class F>
GB_INLINE void hand_over(Shared &shared, Pixel (&sums)[CELLS][GB_QUAD], int finished,
                         const Columns<F> &columns, const gb_axis &axis, int y) {
    Pixel *const slot = &shared.rows[y & 1][0][slot_of(thread_index())];
    UNROLL
    for (int s = 0; s < CELLS; s++) {
        if (s != finished)
            continue;
        UNROLL
        for (int j = 0; j < GB_QUAD; j++) {
            slot[j * GB_DECIMATE_PITCH] = sums[s][j];
            sums[s][j] = Pixel{};
        }
        keep_branch();
    }
    if (SNAPS && axis.snap > 0) {
        LooseWords<WORDS> middle;
        columns.fetch(middle, gb_axis_first(&axis, y) + axis.taps / 2);
        UNROLL
        for (int j = 0; j < GB_QUAD; j++)
            snap_pixel(&slot[j * GB_DECIMATE_PITCH], columns.decode(middle.words(), j), axis.snap);
    }
}

template <class F>
GB_INLINE void walk_down(Shared &shared, const gb_stage_args &args) {
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int column = loaded_column(gb_axis_first(&args.x, tile.columns.first) + GB_QUAD * thread_index(),
                                     args.source.width);
    const Columns<F> columns = {args.source, column * WORDS,
                                args.source.alignment == 16 && column % GB_QUAD == 0};
    const gb_span reads = gb_axis_reads(&args.y, tile.rows);
    LooseWords<WORDS> ahead[BATCH];
    columns.fetch_batch(ahead, reads.first);
    load_weights(shared, args);

    /* The first three sums to finish lack their upper rows, and are dropped. */
    Pixel sums[CELLS][GB_QUAD] = {};
    int finishing = tile.rows.first - (CELLS - 1);
    NO_UNROLL
    for (int row = 0; row < gb_span_size(reads); row += BATCH) {
        Vector<unsigned, WORDS> batch[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            batch[i] = ahead[i].words();
        if (row + BATCH < gb_span_size(reads))
            columns.fetch_batch(ahead, reads.first + row + BATCH);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const Weights weights = shared.down[(row & (args.y.taps - 1)) + i];
            UNROLL
            for (int j = 0; j < GB_QUAD; j++) {
                const Pixel pixel = columns.decode(batch[i], j);
                UNROLL
                for (int s = 0; s < CELLS; s++)
                    add_weighted(&sums[s][j], weights[s], pixel);
            }
            if (i % 2 == 0 || ((row + i + 1) & (args.y.step - 1)) != 0)
                continue;
            hand_over(shared, sums, (finishing - tile.rows.first) & (CELLS - 1), columns, args.y, finishing);
            if (finishing >= tile.rows.first && finishing < tile.rows.end) {
                sync_block();
                decimate_row(shared, args, tile.columns, finishing);
            } else if (finishing == tile.rows.end) {
                return;
            }
            finishing++;
        }
    }
}

KERNEL(gb_stage_args, THREADS, CHANNELS >= 3 ? 3 : 4) {
    with_format_of_type<SAMPLE_TYPE, SAMPLE_TYPE != GB_F32>(args.source.encoding, [&](auto format) {
        walk_down<decltype(format)>(*reinterpret_cast<Shared *>(shared_memory()), args);
    });
}
