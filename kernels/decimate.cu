/* The first stage of the multi-rate Gaussian, for integer samples and both axes decimated: the same sums
 * as resample.cu, with every pixel loaded and converted once. Built for each CHANNELS and SAMPLE_TYPE.
 *
 * A thread walks down four columns. Each row belongs to four cells of the coarse grid, so it keeps four
 * sums. Whenever one is complete the block puts it into shared memory, and decimates along that row. */
#include "quads.h"

constexpr int THREADS = GB_DECIMATE_THREADS, CELLS = 4;
constexpr int WORDS = CHANNELS << SAMPLE_TYPE;
constexpr int ROWS_IN_FLIGHT = WORDS > 4 ? 2 : 4;

typedef Vector<float, 4> Weights;

struct Shared {
    Weights down[GB_DECIMATE_MAX_CELL];   /* for each row of a cell, its weight in the four open sums */
    Weights across[GB_DECIMATE_MAX_CELL]; /* the taps in order */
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

GB_INLINE void load_weights(Shared &shared, const gb_banded_args &args) {
    const int thread = thread_index();
    UNROLL
    for (int i = 0; i < CELLS; i++) {
        if (thread < args.y.step)
            shared.down[thread][i] = args.y.weights[(CELLS - 1 - i) * args.y.step + thread];
        if (thread < args.x.step)
            shared.across[thread][i] = args.x.weights[CELLS * thread + i];
    }
    sync_block();
}

GB_INLINE void add_weighted(Pixel &sum, float weight, const Pixel pixel) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sum[c] = __builtin_fmaf(weight, pixel[c], sum[c]);
}

/* `origin` is the source column of the block's first quad. */
GB_INLINE Pixel decimate_cell(const Shared &shared, int buffer, const gb_axis &x, int origin, int cell) {
    const auto &row = shared.rows[buffer];
    const int first = gb_axis_first(&x, cell);
    Pixel sum = {};
    if (x.step >= GB_QUAD && first >= 0 && first + x.taps <= x.source_size) {
        NO_UNROLL
        for (int i = 0; i < x.step; i += 2) {
            UNROLL
            for (int quad = i; quad < i + 2; quad++) {
                const Weights weights = shared.across[quad];
                const int slot = slot_of(((first - origin) >> 2) + quad);
                UNROLL
                for (int j = 0; j < GB_QUAD; j++)
                    add_weighted(sum, weights[j], row[j][slot]);
            }
        }
        return sum;
    }
    _Pragma("unroll 4") for (int tap = 0; tap < x.taps; tap++) {
        const int quad = (first + tap - origin) >> 2;
        const int j = gb_clamp(first + tap, 0, x.source_size - 1) - loaded_column(origin + GB_QUAD * quad, x.source_size);
        add_weighted(sum, shared.across[0].item[tap], row[j][slot_of(quad)]);
    }
    return sum;
}

GB_INLINE void finish_row(Shared &shared, const gb_banded_args &args, gb_span cells, int y, const Pixel (&sums)[GB_QUAD]) {
    UNROLL
    for (int j = 0; j < GB_QUAD; j++)
        shared.rows[y & 1][j][slot_of(thread_index())] = sums[j];
    sync_block();
    auto *out = reinterpret_cast<Vector<float, CHANNELS> *>(gb_window_row(&args.target.window, y));
    NO_UNROLL
    for (int cell = cells.first + thread_index(); cell < cells.end; cell += THREADS) {
        const Pixel sum = decimate_cell(shared, y & 1, args.x, gb_axis_first(&args.x, cells.first), cell);
        Vector<float, CHANNELS> packed;
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            packed[c] = sum[c];
        out[cell] = packed;
    }
}

GB_INLINE void add_row(Pixel (&sums)[CELLS][GB_QUAD], const Vector<unsigned, WORDS> &words, const Weights weights,
                       const gb_encoding &encoding) {
    Pixel pixels[GB_QUAD];
    UNROLL
    for (int i = 0; i < QUAD_SAMPLES; i++)
        pixels[i / CHANNELS][i % CHANNELS] = unpack_sample<SAMPLE_TYPE>(words.item, i);
    decode_pixels(pixels, encoding);
    UNROLL
    for (int i = 0; i < CELLS * GB_QUAD; i++)
        add_weighted(sums[i / GB_QUAD][i % GB_QUAD], weights[i / GB_QUAD], pixels[i % GB_QUAD]);
}

KERNEL(gb_banded_args, THREADS, CHANNELS == 4 ? 3 : 4) {
    Shared &shared = *reinterpret_cast<Shared *>(shared_memory());
    const Tile tile = block_tile(args.tiling, args.target);
    const int column = loaded_column(gb_axis_first(&args.x, tile.columns.first) + GB_QUAD * thread_index(), args.source.width);
    const bool aligned = args.source.aligned && column % GB_QUAD == 0;
    const gb_span reads = gb_axis_reads(&args.y, tile.rows);
    const int offset = column * WORDS;

    LooseWords<WORDS> ahead[ROWS_IN_FLIGHT];
    UNROLL
    for (int i = 0; i < ROWS_IN_FLIGHT; i++)
        ahead[i].fetch(nearest_row(args.source.window, reads.first + i) + offset, aligned);
    load_weights(shared, args);

    /* sums[0] is the oldest. The first three to complete lack their upper rows, and are dropped. */
    Pixel sums[CELLS][GB_QUAD] = {};
    int completing = tile.rows.first - (CELLS - 1);
    NO_UNROLL
    for (int y = reads.first; y < reads.end; y += ROWS_IN_FLIGHT) {
        UNROLL
        for (int i = 0; i < ROWS_IN_FLIGHT; i++) {
            const int phase = (y + i) & (args.y.step - 1);
            const auto words = ahead[i].words();
            ahead[i].fetch(nearest_row(args.source.window, gb_min(y + i + ROWS_IN_FLIGHT, reads.end - 1)) + offset, aligned);
            add_row(sums, words, shared.down[phase], args.source.encoding);
            if (i % 2 == 0 || phase < args.y.step - 1)
                continue;
            if (completing >= tile.rows.first && completing < tile.rows.end)
                finish_row(shared, args, tile.columns, completing, sums[0]);
            completing++;
            UNROLL
            for (int k = 0; k < CELLS * GB_QUAD; k++)
                sums[k / GB_QUAD][k % GB_QUAD] = k / GB_QUAD + 1 < CELLS ? sums[k / GB_QUAD + 1][k % GB_QUAD] : Pixel{};
        }
    }
}
