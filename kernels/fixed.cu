/* GB_METHOD_FIXED without tensor cores. Built for each CHANNELS.
 *
 * A thread makes a run of outputs of one channel: first along a row, from the image into shared memory, then
 * down a column. An integer, read as the bits of a float, is that integer times 2^-149. So samples need no
 * conversion, and as the sums have fewer than 24 bits they are exact. */
#include "pixels.h"
#include "radii.h"

#include "lib/plan/fixed_point.h"

constexpr int THREADS = GB_FIXED_THREADS, RUN = 8, WIDTH = GB_FIXED_WIDTH(CHANNELS),
              SAMPLES = WIDTH * CHANNELS;
constexpr int TAPS = GB_FIXED_TAPS, ROWS = GB_FIXED_ROWS + TAPS;

/* The weights are scaled by 2^100, so the sums count in units of 2^-49. */
constexpr float GAIN = 1.2676506e30F, PER_UNIT = 562949953421312.0F;

struct Shared {
    Vector<float, RUN> across[TAPS / RUN], down[TAPS / RUN];
    int columns[GB_FIXED_SAMPLES + TAPS], rows[ROWS]; /* the sources of the tile's extended ones */
    unsigned short between[ROWS][GB_FIXED_SAMPLES + 2];
    Kernels kernels;
};

static_assert(sizeof(Shared) == GB_FIXED_SHARED, "the host reserves this much");

/* value(i) is the sample that output 0 has at tap i. It is asked for up to RUN - 1 taps too many. */
template <class Value>
GB_INLINE void convolve(float (&sums)[RUN], const Vector<float, RUN> *weights, int taps, Value value) {
    float window[2 * RUN - 1];
    UNROLL
    for (int i = 0; i < RUN - 1; i++)
        window[RUN + i] = bit_cast<float>(value(i));
    NO_UNROLL
    for (int first = 0; first < taps; first += RUN) {
        const Vector<float, RUN> own = *weights++;
        UNROLL
        for (int i = 0; i < 2 * RUN - 1; i++)
            window[i] = i < RUN - 1 ? window[RUN + i] : bit_cast<float>(value(first + i));
        UNROLL
        for (int tap = 0; tap < RUN; tap++) {
            if (tap % 2 == 1 && first + tap >= taps)
                break;
            UNROLL
            for (int i = 0; i < RUN; i++)
                sums[i] = __builtin_fmaf(own[tap], window[tap + i], sums[i]);
        }
    }
}

GB_INLINE void load_tables(Shared &shared, const gb_tensor_args &args, const Tile &tile) {
    const int i = thread_index();
    if (i < TAPS) {
        shared.across[i / RUN][i % RUN] = weight_at(shared.kernels.x, i - shared.kernels.x.reach) * GAIN;
        shared.down[i / RUN][i % RUN] = weight_at(shared.kernels.y, i - shared.kernels.y.reach) * GAIN;
    }
    if (i < WIDTH + TAPS)
        shared.columns[i] =
            gb_edge_source(tile.columns.first - shared.kernels.x.reach + i, args.x.source_size, args.x.edge);
    if (i < ROWS)
        shared.rows[i] =
            gb_edge_source(tile.rows.first - shared.kernels.y.reach + i, args.y.source_size, args.y.edge);
}

GB_INLINE void filter_rows(Shared &shared, const gb_tensor_args &args, const Tile &tile) {
    constexpr int PER_ROW = SAMPLES / RUN, AT_ONCE = THREADS / PER_ROW;
    const int c = thread_index() % CHANNELS, first = thread_index() % PER_ROW / CHANNELS * RUN;
    const int x = tile.columns.first - shared.kernels.x.reach,
              rows = gb_span_size(tile.rows) + 2 * shared.kernels.y.reach;
    const int taps = 2 * shared.kernels.x.reach + 1;
    const bool inside = x >= 0 && x + WIDTH + TAPS <= args.x.source_size;
    NO_UNROLL
    for (int y = thread_index() / PER_ROW; thread_index() < AT_ONCE * PER_ROW && y < rows; y += AT_ONCE) {
        const byte *row = nearest_row(args.source.window, shared.rows[y]) + c;
        float sums[RUN] = {};
        if (shared.rows[y] != GB_OUTSIDE && inside) {
            const byte *start = row + (x + first) * CHANNELS;
            convolve(sums, shared.across, taps, [&](int i) { return unsigned(start[i * CHANNELS]); });
        } else if (shared.rows[y] != GB_OUTSIDE) {
            convolve(sums, shared.across, taps, [&](int i) {
                const int source = shared.columns[first + i];
                return source == GB_OUTSIDE ? 0U : row[source * CHANNELS];
            });
        }
        float least = sums[0];
        UNROLL
        for (int i = 0; i < RUN; i++) {
            shared.between[y][(first + i) * CHANNELS + c] =
                (unsigned short)odd_bits(sums[i], PER_UNIT * (1 << GB_EXTRA_BITS));
            least = __builtin_fminf(least, sums[i]);
        }
        if (CHANNELS % 2 == 0 && args.translucent && c == CHANNELS - 1 && least < 255 / PER_UNIT)
            *args.translucent = 1;
    }
}

GB_INLINE void filter_columns(const Shared &shared, const gb_tensor_args &args, const Tile &tile) {
    constexpr float BIAS = (1 << (GB_EXTRA_BITS - 1)) / PER_UNIT;
    const int sample = thread_index() % GB_FIXED_SAMPLES, rows = gb_span_size(tile.rows);
    if (sample >= gb_span_size(tile.columns) * CHANNELS)
        return;
    NO_UNROLL
    for (int top = thread_index() / GB_FIXED_SAMPLES * RUN; top < rows;
         top += THREADS / GB_FIXED_SAMPLES * RUN) {
        float sums[RUN] = {BIAS, BIAS, BIAS, BIAS, BIAS, BIAS, BIAS, BIAS};
        convolve(sums, shared.down, 2 * shared.kernels.y.reach + 1,
                 [&](int i) { return unsigned(shared.between[top + i][sample]); });
        byte *out = gb_window_row(&args.target.window, tile.rows.first + top) +
                    tile.columns.first * CHANNELS + sample;
        UNROLL
        for (int i = 0; i < RUN; i++, out += args.target.window.stride)
            if (top + i < rows)
                *out = byte(floor_bits(sums[i], PER_UNIT / (1 << GB_EXTRA_BITS)));
    }
}

KERNEL(gb_tensor_args, THREADS, 4) {
    Shared &shared = *reinterpret_cast<Shared *>(shared_memory());
    const Tile tile = block_tile(args.tiling, args.target);
    if (is_left_out(args.radii))
        return;
    load_kernels(shared.kernels, args, FIXED_GAUSSIAN);
    load_tables(shared, args, tile);
    sync_block();
    filter_rows(shared, args, tile);
    sync_block();
    filter_columns(shared, args, tile);
}
