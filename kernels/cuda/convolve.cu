/* GB_METHOD_FLOAT where both axes are short plain convolutions: the same sums as resample.cu, with the
 * weights as constants and a whole run of values in registers. Built for each CHANNELS and TAPS.
 *
 * A thread filters one channel of RUN neighbouring pixels: first down a column, from the image into shared
 * memory, then along a row, in place. */
#include "cuda/pixels.h"

constexpr int RUN = GB_CONVOLVE_RUN, REACH = TAPS / 2, WINDOW = RUN + TAPS - 1;
constexpr int THREADS = GB_CONVOLVE_THREADS(CHANNELS), PITCH = GB_CONVOLVE_PITCH(CHANNELS, TAPS);

struct Shared {
    Vector<int, WINDOW> rows; /* where the tile's source rows are in the window */
    float tile[RUN][PITCH];
};
static_assert(sizeof(Shared) == GB_CONVOLVE_SHARED(CHANNELS, TAPS), "the host reserves this much");

typedef float Window[WINDOW];

/* Calls put(i, sum) for each output of the run. */
template <class Put>
GB_INLINE void convolve(const Window &values, const gb_centred_weights &weights, const gb_axis &axis,
                        Put put) {
    constexpr int AT_ONCE = 16;
    if (axis.taps == 1) {
        UNROLL
        for (int i = 0; i < RUN; i++)
            put(i, values[i + REACH]);
        return;
    }
    UNROLL
    for (int first = 0; first < RUN; first += AT_ONCE) {
        float sums[AT_ONCE] = {};
        UNROLL
        for (int tap = 0; tap < TAPS; tap++) {
            const int distance = tap < REACH ? REACH - tap : tap - REACH;
            const bool may_be_padding = distance > REACH - GB_CONVOLVE_OPTIONAL;
            if (may_be_padding && 2 * distance >= axis.taps)
                continue;
            UNROLL
            for (int i = 0; i < AT_ONCE; i++)
                sums[i] = __builtin_fmaf(weights.at[GB_CONVOLVE_TAPS / 2 - REACH + tap],
                                         values[first + i + tap], sums[i]);
            if (may_be_padding)
                keep_branch();
        }
        if (axis.snap > 0) {
            UNROLL
            for (int i = 0; i < AT_ONCE; i++)
                sums[i] = gb_snap(sums[i], values[first + i + REACH], axis.snap);
            keep_branch();
        }
        UNROLL
        for (int i = 0; i < AT_ONCE; i++)
            put(first + i, sums[i]);
    }
}

/* One sample of each of the tile's source rows. */
template <int TYPE>
GB_INLINE void fetch_column(unsigned (&stored)[WINDOW], const Shared &shared, const gb_window &window,
                            int sample) {
    const byte *top = gb_window_row(&window, window.rows.first) + (sample << TYPE);
    UNROLL
    for (int i = 0; i < WINDOW; i++)
        stored[i] = load_sample(TYPE, top + wide_product(shared.rows[i], int(window.stride)), 0);
    keep_branch();
}

/* gb_decode_pixel, with the channels of a pixel in neighbouring lanes. The whole warp takes part. */
GB_INLINE void load_column(Window &values, const Shared &shared, const gb_surface &source, int x, int c) {
    const gb_encoding &encoding = source.encoding;
    unsigned stored[WINDOW];
    if (encoding.type == GB_U8)
        fetch_column<GB_U8>(stored, shared, source.window, x * CHANNELS + c);
    else if (encoding.type == GB_U16)
        fetch_column<GB_U16>(stored, shared, source.window, x * CHANNELS + c);
    else
        fetch_column<GB_F32>(stored, shared, source.window, x * CHANNELS + c);

    if (encoding.curve && c < encoding.colours) {
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            stored[i] = bit_cast<unsigned>(encoding.curve[gb_min(int(stored[i]), int(encoding.max))]);
        keep_branch();
    } else if (encoding.type != GB_F32) {
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            stored[i] = bit_cast<unsigned>(integer_to_float(stored[i]));
        keep_branch();
    }
    UNROLL
    for (int i = 0; i < WINDOW; i++)
        values[i] = bit_cast<float>(stored[i]);

    if (CHANNELS % 2 == 0 && encoding.weighted) {
        UNROLL
        for (int i = 0; i < WINDOW; i++) {
            const float alpha = bit_cast<float>(shuffle(stored[i], lane_index() | (CHANNELS - 1)));
            values[i] *= c < CHANNELS - 1 ? alpha * encoding.inverse_full : 1;
        }
    }
}

GB_INLINE void filter_columns(Shared &shared, const gb_convolve_args &args, const Tile &tile) {
    const int unused = REACH - args.x.taps / 2, c = thread_index() % CHANNELS;
    const int end = (gb_span_size(tile.columns) + TAPS - 1 - unused) * CHANNELS;
    NO_UNROLL
    for (int sample = unused * CHANNELS + thread_index(); sample - lane_index() < end; sample += THREADS) {
        const int x =
            gb_edge_source(tile.columns.first - REACH + sample / CHANNELS, args.x.source_size, args.x.edge);
        Window values;
        load_column(values, shared, args.source, x, c);
        if (sample >= end)
            break;
        convolve(values, args.down, args.y, [&](int row, float sum) { shared.tile[row][sample] = sum; });
    }
}

/* A run's results replace the start of its window, which no run further right reads. */
GB_INLINE void filter_rows(Shared &shared, const gb_convolve_args &args, int width) {
    constexpr int ROUND = THREADS / CHANNELS;
    const int c = thread_index() % CHANNELS, row = thread_index() / CHANNELS % RUN;

    NO_UNROLL
    for (int first = 0; first < width; first += ROUND) {
        float *run = &shared.tile[row][(first + thread_index() / (CHANNELS * RUN) * RUN) * CHANNELS + c];
        Window values;
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            values[i] = run[i * CHANNELS];
        sync_block();
        convolve(values, args.across, args.x, [&](int i, float sum) { run[i * CHANNELS] = sum; });
    }
}

template <class F>
GB_INLINE void store_tile(const Shared &shared, const gb_convolve_args &args, const Tile &tile) {
    NO_UNROLL
    for (int x = tile.columns.first + thread_index() % (THREADS / CHANNELS); x < tile.columns.end;
         x += THREADS / CHANNELS) {
        const int top = thread_index() / (THREADS / CHANNELS);
        byte *address = pixel_address(F::CODE, &args.target, x, tile.rows.first + top);
        NO_UNROLL
        for (int row = top; row < gb_span_size(tile.rows); row += CHANNELS) {
            const auto sums = *reinterpret_cast<const Vector<float, CHANNELS> *>(
                &shared.tile[row][(x - tile.columns.first) * CHANNELS]);
            Pixel pixel = {};
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                pixel[c] = sums[c];
            store_pixel(F::CODE, &args.target, address, pixel);
            address += CHANNELS * args.target.window.stride;
        }
    }
}

KERNEL(gb_convolve_args, THREADS, TAPS <= (CHANNELS == 3 ? 33 : 17) ? 3 : 2) {
    Shared &shared = *reinterpret_cast<Shared *>(shared_memory());
    const Tile tile = block_tile(&args.tiling, &args.target);
    const gb_span held = args.source.window.rows;
    if (thread_index() < WINDOW) {
        const int y =
            gb_edge_source(tile.rows.first - REACH + thread_index(), args.y.source_size, args.y.edge);
        shared.rows[thread_index()] = gb_clamp(y, held.first, held.end - 1) - held.first;
    }
    sync_block();
    filter_columns(shared, args, tile);
    sync_block();
    filter_rows(shared, args, gb_span_size(tile.columns));
    sync_block();
    with_format<true>(args.target.encoding,
                      [&](auto format) { store_tile<decltype(format)>(shared, args, tile); });
}
