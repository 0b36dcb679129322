/* GB_METHOD_EXPAND. Built for each CHANNELS, and WITH_ALPHA weighting or without.
 *
 * Warps work alone. A thread walks down its columns and keeps, in registers, the four rows of cells around
 * it, already expanded along their length. */
#include "cuda/quads.h"

#include "lib/plan/pyramid.h"

constexpr int CELL = GB_PYRAMID_CELL, CELLS = GB_SPLINE_CELLS, QUADS = GB_PYRAMID_QUADS(CHANNELS);
constexpr int SAMPLES = QUADS * QUAD_SAMPLES;

typedef QuadWriter<GB_U8, QUADS> Writer;

/* The cells of one row that a thread's quads read. */
struct Cells {
    Vector<unsigned short, CHANNELS> cell[QUADS + CELLS - 1];

    /* Quads beyond the image's right edge compute on its last cells, and are not stored. */
    GB_MEMBER void fetch(const gb_surface &source, int x, int y) {
        const int first = gb_min(x / CELL + 1, source.width - CELLS - 1);
        const auto *row =
            reinterpret_cast<const Vector<unsigned short, CHANNELS> *>(nearest_row(&source.window, y)) +
            first;
        UNROLL
        for (int i = 0; i < QUADS + CELLS - 1; i++)
            cell[i] = row[i <= CELLS ? i : gb_min(i, source.width - 1 - first)];
    }

    GB_MEMBER unsigned across(int sample, unsigned gain) const {
        const int x = sample / CHANNELS;
        unsigned sum = 0;
        UNROLL
        for (int k = 0; k < CELLS; k++)
            sum += gain * gb_expand_weight(x % CELL, k) * cell[x / CELL + k][sample % CHANNELS];
        return sum;
    }

    /* A bit for each quad that reads a translucent cell. */
    GB_MEMBER unsigned translucent_quads() const {
        unsigned quads = 0;
        UNROLL
        for (int q = 0; q < QUADS; q++) {
            unsigned common = ~0U;
            UNROLL
            for (int k = 0; k < CELLS; k++)
                common &= cell[q + k][CHANNELS - 1];
            quads |= unsigned(common != GB_PYRAMID_FULL) << q;
        }
        return quads;
    }
};

template <int N>
GB_INLINE unsigned sum_down(const unsigned (&rows)[CELLS][N], int phase, int i, unsigned start,
                            int shift = 0) {
    UNROLL
    for (int k = 0; k < CELLS; k++)
        start += gb_expand_weight(phase, k) * (rows[k][i] >> shift);
    return start;
}

template <int N>
GB_INLINE void move_up(unsigned (&rows)[CELLS][N]) {
    UNROLL
    for (int i = 0; i < (CELLS - 1) * N; i++)
        rows[i / N][i % N] = rows[i / N + 1][i % N];
}

/* Two samples to a word. The sums are scaled so that picking bytes does their shifts. */
struct Plain {
    unsigned rows[CELLS][SAMPLES / 2];

    GB_MEMBER void push(const Cells &cells) {
        constexpr unsigned GAIN = 1 << (16 - GB_EXPAND_SHIFT);
        move_up(rows);
        UNROLL
        for (int i = 0; i < SAMPLES / 2; i++)
            rows[CELLS - 1][i] = pick_bytes(cells.across(2 * i, GAIN), cells.across(2 * i + 1, GAIN), 0x7632);
    }

    GB_MEMBER Writer::Words row(int phase) const {
        constexpr unsigned BIAS = GB_EXPAND_BIAS * 0x10001;
        Writer::Words words;
        UNROLL
        for (int i = 0; i < SAMPLES / 4; i++)
            words[i] = pick_bytes(sum_down(rows, phase, 2 * i, BIAS), sum_down(rows, phase, 2 * i + 1, BIAS),
                                  0x7531);
        return words;
    }
};

struct Weighted {
    unsigned rows[CELLS][SAMPLES];
    unsigned translucent; /* a byte of translucent_quads for each row */

    GB_MEMBER void push(const Cells &cells) {
        move_up(rows);
        UNROLL
        for (int i = 0; i < SAMPLES; i++)
            rows[CELLS - 1][i] = cells.across(i, 1);
        translucent = translucent << 8 | cells.translucent_quads();
    }

    GB_MEMBER void make_quad(int *levels, int q, int phase) const {
        if (translucent & 0x01010101U << q) {
            UNROLL
            for (int i = 0; i < QUAD_SAMPLES; i++)
                levels[i] = int(sum_down(rows, phase, q * QUAD_SAMPLES + i, 0));
            UNROLL
            for (int i = 0; i < QUAD_SAMPLES; i += CHANNELS)
                gb_expand_weighted(levels + i, CHANNELS);
        } else {
            UNROLL
            for (int i = 0; i < QUAD_SAMPLES; i++)
                levels[i] =
                    int(sum_down(rows, phase, q * QUAD_SAMPLES + i, GB_EXPAND_BIAS, GB_EXPAND_SHIFT) >> 8);
        }
    }

    GB_MEMBER Writer::Words row(int phase) const {
        int levels[SAMPLES];
        UNROLL
        for (int q = 0; q < QUADS; q++)
            make_quad(levels + q * QUAD_SAMPLES, q, phase);
        Writer::Words words;
        UNROLL
        for (int i = 0; i < SAMPLES; i += 4)
            words[i / 4] = pack_low_bytes(levels[i], levels[i + 1], levels[i + 2], levels[i + 3]);
        return words;
    }
};

/* Takes the rows that it makes off `rows`. With WHILE_OPAQUE it stops at the first translucent cell. */
template <class Ring, bool WHILE_OPAQUE>
GB_INLINE void expand(const gb_stage_args &args, int x, gb_span &rows, Writer &writer) {
    Ring ring = {};
    Cells ahead;
    int cell = rows.first / CELL + 1;
    ahead.fetch(args.source, x, cell);
    NO_UNROLL
    for (int missing = CELLS - 1; rows.first < rows.end; missing--) {
        if (WHILE_OPAQUE && any_lane(ahead.translucent_quads() != 0))
            return;
        ring.push(ahead);
        ahead.fetch(args.source, x, ++cell);
        if (missing > 0)
            continue;
        const int top = rows.first & -CELL;
        UNROLL
        for (int phase = 0; phase < CELL; phase++)
            if (top + phase >= rows.first && top + phase < rows.end)
                writer.put(ring.row(phase), args.target.window.stride);
        rows.first = top + CELL;
    }
}

KERNEL(gb_stage_args, GB_PYRAMID_THREADS, WITH_ALPHA ? 3 : 6) {
    Tile tile = block_tile(&args.tiling, &args.target);
    const int first = tile.columns.first + warp_index() * Writer::WARP_PIXELS,
              x = first + lane_index() * QUADS * GB_QUAD;
    Writer writer(args.target, first, tile.columns.end, tile.rows.first, shared_memory());

    if (writer.pixels <= 0)
        return;
    expand<Plain, WITH_ALPHA>(args, x, tile.rows, writer);
    if (WITH_ALPHA && tile.rows.first < tile.rows.end)
        expand<Weighted, false>(args, x, tile.rows, writer);
}
