/* GB_METHOD_FIXED, or with BOX a narrow GB_METHOD_INTEGER_BOX, as two banded matrix products on the tensor
 * cores. All operands are integers that half precision holds, and all sums are below 2^24, so the result
 * is exact. Built for each CHANNELS and STEPS, where a window of 16 outputs reads 16 * STEPS samples.
 *
 * A block walks down a strip, 16 rows at a time, with the rows to come already on their way into shared
 * memory. Each warp filters 16 columns along the rows, keeps the last STEPS results in registers, and
 * multiplies those by the vertical weights: one product's output is laid out as the next one's input. */
#include "cuda/quads.h"
#include "cuda/radii.h"

#include "lib/plan/fixed_point.h"

constexpr int THREADS = GB_TENSOR_WARPS(CHANNELS, STEPS) * GB_WARP, ROWS = GB_TENSOR_ROWS,
              STAGES = GB_TENSOR_STAGES;
constexpr int REACH = GB_TENSOR_REACH(STEPS), TILES = GB_TENSOR_TILES(CHANNELS);
constexpr int ROW_BYTES = GB_TENSOR_ROW_BYTES(CHANNELS, STEPS), PITCH = GB_TENSOR_PITCH(CHANNELS, STEPS);
constexpr int OUT_PITCH = GB_TENSOR_OUT_PITCH(CHANNELS, STEPS);
constexpr int THREADS_PER_ROW = THREADS / ROWS;

struct Shared {
    byte in[STAGES][ROWS][PITCH];
    byte out[2][ROWS][OUT_PITCH];
    int start[STAGES][ROWS]; /* rows are copied as aligned chunks, so each begins up to 15 bytes in */
    Kernels kernels;
};
static_assert(sizeof(Shared) == GB_TENSOR_SHARED(CHANNELS, STEPS), "the host reserves this much");

/* An integer below 2048, read as the bits of a half, is that integer times 2^-24. So samples need no
 * conversion, and sums come out at this scale. */
constexpr float UNIT = 1.0F / 16777216.0F;
constexpr float SECOND_BIAS = UNIT * (1 << (GB_SECOND_SHIFT - 1));

/* ---- Fetching ---- */

/* Of the 16 rows, the one that this thread helps to fetch and to flush. */
GB_INLINE int own_row() {
    return thread_index() / THREADS_PER_ROW;
}

/* Fills `bytes` of a staged row whose first column is `origin` one pixel at a time, edges and all. */
GB_INLINE void fetch_ragged(byte *staged, const byte *row, gb_span bytes, int origin, const gb_axis &x) {
    NO_UNROLL
    for (int i = bytes.first / CHANNELS + thread_index() % THREADS_PER_ROW; i * CHANNELS < bytes.end;
         i += THREADS_PER_ROW) {
        const int source = row ? gb_edge_source(origin + i, x.source_size, x.edge) : GB_OUTSIDE;
        byte pixel[CHANNELS];
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            pixel[c] = source == GB_OUTSIDE ? 0 : row[source * CHANNELS + c];
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            if (i * CHANNELS + c >= bytes.first && i * CHANNELS + c < bytes.end)
                staged[i * CHANNELS + c] = pixel[c];
    }
}

GB_INLINE int rounds_in(const Tile &tile) {
    return gb_ceil_div(gb_span_size(tile.rows), ROWS) + STEPS - 1;
}

/* A thread's share of fetching one of every 16 rows. */
struct Fetcher {
    const byte *row;
    int start;     /* where the strip's first column lies in its 16-byte chunk */
    gb_span whole; /* in bytes from that column: the chunks that lie wholly inside the image's row */

    /* A null row is one beyond a zero edge. */
    GB_MEMBER void aim(const byte *source_row, const gb_tensor_args &args, gb_span columns) {
        const int origin = (columns.first - REACH) * CHANNELS;
        row = source_row;
        start = (low_address_bits(row, 16) + origin) & 15;
        whole = {((gb_max(-origin, -start) + start + 15) & ~15) - start,
                 ((gb_min(args.source.width * CHANNELS - origin, needed(columns) + 15) + start) & ~15) -
                     start};
        if (!row || whole.end < whole.first)
            whole = {0, 0};
    }

    GB_INLINE int needed(gb_span columns) {
        return (gb_span_size(columns) + 2 * REACH) * CHANNELS;
    }

    /* Going down 16 rows leaves a row's alignment as it was. So within the window only the address changes.
     */
    GB_MEMBER void move_to(int top, bool first_time, const gb_tensor_args &args, gb_span columns) {
        const gb_window &window = args.source.window;
        if (!first_time && top - ROWS >= window.rows.first && top + ROWS <= window.rows.end) {
            row += ROWS * window.stride;
            return;
        }
        const int y = gb_edge_source(top + own_row(), args.y.source_size, args.y.edge);
        aim(y == GB_OUTSIDE ? nullptr : nearest_row(&window, y), args, columns);
        keep_branch();
    }

    GB_MEMBER void fetch(Shared &shared, int stage, const gb_axis &x, gb_span columns) const {
        const int origin = columns.first - REACH, at = whole.first + 16 * (thread_index() % THREADS_PER_ROW);
        const int offset = (stage * ROWS + own_row()) * PITCH + start;
        shared.start[stage][own_row()] = start;
        UNROLL
        for (int i = 0; i <= ROW_BYTES; i += 16 * THREADS_PER_ROW)
            if (at + i < whole.end)
                copy_async(offset + at + i, row + (origin * CHANNELS + at) + i);
        if (whole.first <= 0 && whole.end >= needed(columns))
            return;
        NO_UNROLL
        for (int side = whole.first > 0 ? 0 : 1; side < (whole.end < needed(columns) ? 2 : 1); side++)
            fetch_ragged(shared.in[stage][own_row()] + start, row,
                         side == 0 ? gb_span{0, whole.first} : gb_span{whole.end, needed(columns)}, origin,
                         x);
    }

    /* The rows of one round, if the tile has that many, as one group of copies. */
    GB_MEMBER void start_round(Shared &shared, const gb_tensor_args &args, const Tile &tile, int round,
                               int stage) {
        if (round < rounds_in(tile)) {
            move_to(tile.rows.first - REACH + round * ROWS, round == 0, args, tile.columns);
            fetch(shared, stage, args.x, tile.columns);
        }
        end_copy_group();
    }
};

/* ---- Filtering ---- */

/* The weights at two neighbouring places in a window of 2 * REACH + 1. */
GB_INLINE unsigned weight_pair(const gb_short_kernel &kernel, int place) {
    float pair[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        const int offset = place + i - REACH;
        pair[i] = BOX ? float(offset >= -kernel.reach && offset <= kernel.reach)
                      : weight_at(kernel, offset) * GB_WEIGHT_ONE;
    }
    return pack_halves(pair[0], pair[1]);
}

/* This lane's share of the two band matrices. Their rows and columns are in the order that suits memory:
 * lane (g, t) loads columns 4t to 4t + 3 of row g, and ends up with columns 2g and 2g + 1. */
struct Bands {
    unsigned across[STEPS][4];
    unsigned down[2 * STEPS + 1];

    float box_scale;

    /* The whole block takes part. */
    GB_MEMBER Bands(Kernels &kernels, const gb_tensor_args &args) {
        load_kernels(kernels, args, BOX ? BOX_WEIGHTS : FIXED_GAUSSIAN);
        box_scale = BOX ? 1 / float((2 * kernels.x.reach + 1) * (2 * kernels.y.reach + 1)) : 0;
        const int g = lane_index() / 4, t = lane_index() % 4;
        UNROLL
        for (int i = 0; i < 4 * STEPS; i++)
            across[i / 4][i % 4] = weight_pair(kernels.x, 16 * (i / 4) + 4 * t + (i & 2) - (2 * g + (i & 1)));
        UNROLL
        for (int i = 0; i <= 2 * STEPS; i++) {
            down[i] = weight_pair(kernels.y, 8 * (i - 1) + 2 * t - g);
            if (BOX) /* as integers: a half of 1 has its bit 10 set */
                down[i] = down[i] >> 10 & 0x10001;
        }
    }
};

/* For each channel, the horizontal results of the last 16 * STEPS rows. */
typedef unsigned Ring[CHANNELS][STEPS][4];

/* Channel c of pixels `pixel` and `pixel + 1` of a quad, as two halves. */
GB_INLINE unsigned channel_pair(const Vector<unsigned, CHANNELS> &quad, int pixel, int c) {
    const int first = pixel * CHANNELS + c, second = first + CHANNELS;
    if (first / 4 == second / 4)
        return pick_bytes(quad[first / 4], 0, 0x4040 + first % 4 + (second % 4 << 8));
    /* Channels 0 and 1 share this first step, as do 2 and 3. */
    const int base = pixel * CHANNELS + (c & 2), word = base / 4, at = base % 4;
    const unsigned order = 0x1010 + 0x11 * at + 0x1100 * (at + CHANNELS);
    const unsigned both = pick_bytes(quad[word], quad[gb_min(word + 1, CHANNELS - 1)], order & 0x7777);
    return pick_bytes(both, 0, c & 1 ? 0x4341 : 0x4240);
}

GB_INLINE void load_quads(Vector<unsigned, CHANNELS> (&quads)[STEPS], const byte *row, int offset,
                          bool aligned) {
    if (aligned) {
        UNROLL
        for (int s = 0; s < STEPS; s++)
            quads[s] =
                *reinterpret_cast<const Vector<unsigned, CHANNELS> *>(row + offset + 16 * CHANNELS * s);
        return;
    }
    UNROLL
    for (int s = 0; s < STEPS; s++) {
        const auto *words = reinterpret_cast<const unsigned *>(row + (offset & ~3) + 16 * CHANNELS * s);
        UNROLL
        for (int i = 0; i < CHANNELS; i++)
            quads[s][i] = funnel_shift(words[i], words[i + 1], 8 * offset);
    }
}

GB_INLINE unsigned row_result(float sum) {
    return BOX ? floor_bits(sum, 1 / UNIT) : odd_bits(sum, 1 / UNIT / (1 << GB_FIRST_SHIFT));
}

/* `least_alpha` follows the smallest sums of alpha in the lane's two columns. */
GB_INLINE void filter_across(Ring &ring, float (&least_alpha)[2], const Shared &shared, int stage, int column,
                             const Bands &bands, bool aligned) {
    UNROLL
    for (int i = 0; i < CHANNELS * (STEPS - 1) * 4; i++)
        ring[i / 4 % CHANNELS][i / 4 / CHANNELS][i % 4] = ring[i / 4 % CHANNELS][i / 4 / CHANNELS + 1][i % 4];
    UNROLL
    for (int half = 0; half < 2; half++) {
        const int row = 8 * half + lane_index() / 4;
        Vector<unsigned, CHANNELS> quads[STEPS];
        load_quads(quads, shared.in[stage][row],
                   shared.start[stage][row] + (column + 4 * (lane_index() % 4)) * CHANNELS, aligned);
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            float sum[4] = {};
            UNROLL
            for (int s = 0; s < STEPS; s++)
                matrix_multiply_add(sum, bands.across[s], channel_pair(quads[s], 0, c),
                                    channel_pair(quads[s], 2, c));
            UNROLL
            for (int i = 0; i < 2; i++) {
                ring[c][STEPS - 1][2 * half + i] =
                    pack_low_shorts(row_result(sum[2 * i]), row_result(sum[2 * i + 1]));
                if (CHANNELS % 2 == 0 && c == CHANNELS - 1)
                    least_alpha[i] =
                        __builtin_fminf(least_alpha[i], __builtin_fminf(sum[2 * i], sum[2 * i + 1]));
            }
        }
    }
}

/* These give the levels, in their low bytes, of one channel in the upper or the lower eight rows. */
GB_INLINE void fixed_levels(unsigned (&levels)[4], const unsigned (&rows)[STEPS][4], const Bands &bands,
                            int half) {
    float sum[4] = {SECOND_BIAS, SECOND_BIAS, SECOND_BIAS, SECOND_BIAS};
    UNROLL
    for (int s = 0; s < STEPS; s++)
        matrix_multiply_add(sum, rows[s], bands.down[2 * s + 1 - half], bands.down[2 * s + 2 - half]);
    UNROLL
    for (int i = 0; i < 4; i++)
        levels[i] = floor_bits(sum[i], 1 / UNIT / (1 << GB_SECOND_SHIFT));
}

/* A box keeps its row sums whole, and they are too large for a half. So their low and high bytes are added
 * up as integers. Read as a float, a sum is a denormal, and multiplying that rounds to a whole number. For
 * windows this small that is the correct rounding, as the plan's is. */
GB_INLINE void box_levels(unsigned (&levels)[4], const unsigned (&rows)[STEPS][4], const Bands &bands,
                          int half) {
    unsigned low[4] = {}, high[4] = {};
    UNROLL
    for (int s = 0; s < STEPS; s++) {
        const unsigned upper = bands.down[2 * s + 1 - half], lower = bands.down[2 * s + 2 - half];
        matrix_multiply_add(low, rows[s], upper, lower);
        matrix_multiply_add(high, rows[s], upper << 8, lower << 8);
    }
    UNROLL
    for (int i = 0; i < 4; i++)
        levels[i] = bit_cast<unsigned>(bit_cast<float>(high[i] * 256 + low[i]) * bands.box_scale);
}

/* levels[i] is channel i % CHANNELS of the lane's pixel i / CHANNELS. */
GB_INLINE void stage_pixel_pair(byte *address, const unsigned (&levels)[2 * CHANNELS]) {
    if (CHANNELS % 2 == 0) {
        Vector<unsigned, (CHANNELS + 1) / 2> words;
        UNROLL
        for (int i = 0; i < CHANNELS / 2; i++)
            words[i] = pack_low_bytes(levels[4 * i], levels[4 * i + 1], levels[4 * i + 2], levels[4 * i + 3]);
        *reinterpret_cast<Vector<unsigned, (CHANNELS + 1) / 2> *>(address) = words;
        return;
    }
    UNROLL
    for (int i = 0; i < CHANNELS; i++)
        reinterpret_cast<unsigned short *>(address)[i] =
            (unsigned short)pick_bytes(levels[2 * i], levels[2 * i + 1], 0x40);
}

GB_INLINE void filter_down(byte (&out)[ROWS][OUT_PITCH], const Ring &ring, int column, const Bands &bands) {
    UNROLL
    for (int half = 0; half < 2; half++) {
        unsigned levels[2][2 * CHANNELS];
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            unsigned channel[4];
            if (BOX)
                box_levels(channel, ring[c], bands, half);
            else
                fixed_levels(channel, ring[c], bands, half);
            UNROLL
            for (int i = 0; i < 4; i++)
                levels[i % 2][i / 2 * CHANNELS + c] = channel[i];
        }
        UNROLL
        for (int i = 0; i < 2; i++)
            stage_pixel_pair(out[8 * half + 2 * (lane_index() % 4) + i] +
                                 (column + 2 * (lane_index() / 4)) * CHANNELS,
                             levels[i]);
    }
}

/* ---- The walk ---- */

GB_INLINE int tile_column(int index) {
    return (warp_index() * TILES + index) * 16;
}

GB_INLINE void report_translucency(const gb_tensor_args &args, gb_span columns,
                                   const float (&least_alpha)[TILES][2]) {
    const float opaque = UNIT * 255 * float(BOX ? args.x.taps : GB_WEIGHT_ONE);
    UNROLL
    for (int i = 0; i < 2 * TILES; i++) {
        const int x = columns.first + tile_column(i / 2) + 2 * (lane_index() / 4) + i % 2;
        if (x < columns.end && least_alpha[i / 2][i % 2] < opaque)
            *args.translucent = 1;
    }
}

KERNEL(gb_tensor_args, THREADS, THREADS == 128 ? 3 : 2) {
    Shared &shared = *reinterpret_cast<Shared *>(shared_memory());
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int rounds = rounds_in(tile);
    if (is_left_out(args.radii))
        return;
    Fetcher fetcher = {};
    NO_UNROLL
    for (int round = 0; round < STAGES - 1; round++)
        fetcher.start_round(shared, args, tile, round, round);
    const Bands bands(shared.kernels, args); /* with the first rows on their way */
    Ring rings[TILES] = {};
    float least_alpha[TILES][2];
    UNROLL
    for (int i = 0; i < 2 * TILES; i++)
        least_alpha[i / 2][i % 2] = 1;

    byte *target =
        gb_window_row(&args.target.window, tile.rows.first + own_row()) + tile.columns.first * CHANNELS;
    const Flush<THREADS_PER_ROW, OUT_PITCH - 16> flush(target, gb_span_size(tile.columns) * CHANNELS);
    const int last_flush = STEPS + (gb_span_size(tile.rows) - own_row() + ROWS - 1) / ROWS - 1;

    /* A round fetches for a later one, flushes the one before, and filters its own rows. */
    NO_UNROLL
    for (int round = 0, filling = STAGES - 1; round <= rounds; round++) {
        wait_for_copy_groups<STAGES - 2>();
        sync_block();
        fetcher.start_round(shared, args, tile, round + STAGES - 1, filling);
        filling = filling == STAGES - 1 ? 0 : filling + 1; /* which is also the stage that has just arrived */
        if (round >= STEPS && round <= last_flush) {
            flush.run(target, shared.out[(round - 1) & 1][own_row()]);
            target += ROWS * args.target.window.stride;
        }
        if (round == rounds)
            continue;
        UNROLL
        for (int i = 0; i < TILES; i++) {
            filter_across(rings[i], least_alpha[i], shared, filling, tile_column(i), bands,
                          args.source.alignment == 16);
            if (round >= STEPS - 1)
                filter_down(shared.out[round & 1], rings[i], tile_column(i), bands);
        }
    }
    if (CHANNELS % 2 == 0 && args.translucent)
        report_translucency(args, tile.columns, least_alpha);
}
