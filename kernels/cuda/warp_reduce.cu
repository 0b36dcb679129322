/* GB_METHOD_REDUCE. Built for each CHANNELS, and WITH_ALPHA weighting or without.
 *
 * Warps work alone. A thread walks along its columns four rows at a time, and keeps the sums of the cells
 * that those rows belong to. A finished row of sums is reduced along its length by passing partial sums from
 * lane to lane. */
#include "cuda/quads.h"

#include "lib/plan/pyramid.h"

constexpr int CELL = GB_PYRAMID_CELL, CELLS = GB_SPLINE_CELLS, QUADS = GB_PYRAMID_QUADS(CHANNELS);
constexpr int PIXELS = QUADS * GB_QUAD, WORDS = QUADS * CHANNELS, SAMPLES = 4 * WORDS;

typedef Vector<unsigned, WORDS> Words;

/* Two sums to a word. */
struct Plain {
    static constexpr int TERMS = SAMPLES / 2;

    GB_INLINE unsigned term(const Words &row, int i) {
        return pick_bytes(row[i / 2], 0, i % 2 ? 0x4342 : 0x4140);
    }

    GB_INLINE unsigned column_sum(const unsigned (&sums)[TERMS], int sample) {
        return sample % 2 ? sums[sample / 2] >> 16 : sums[sample / 2] & 0xffff;
    }
};

struct Weighted {
    static constexpr int TERMS = SAMPLES;

    GB_INLINE unsigned term(const Words &row, int i) {
        const int alpha = i | (CHANNELS - 1);
        return unpack_integer<GB_U8>(row.at, i) * (i == alpha ? 1 : unpack_integer<GB_U8>(row.at, alpha));
    }

    GB_INLINE unsigned column_sum(const unsigned (&sums)[TERMS], int sample) {
        return sample % CHANNELS == CHANNELS - 1 ? sums[sample] : gb_reduce_weighted(sums[sample]);
    }
};

/* The rows of cells that a warp has yet to make. Every second band is walked upwards, so that neighbouring
 * bands read the rows between them at the same time, and the cache serves one of them. */
struct Walk {
    int cell, count, step;

    /* The window is symmetric, so the order of its rows does not matter. */
    GB_MEMBER int first_row() const {
        return CELL * cell - (step > 0 ? GB_PYRAMID_TAPS : 1);
    }
};

/* A thread whose pixels are not all inside the image loads the nearest that are. */
struct Columns {
    int offset;   /* in a row */
    int beyond;   /* how far right of the loaded pixels its own are */
    bool aligned; /* for the whole warp, so that it does not wait for one way of loading after the other */

    GB_MEMBER Columns(const gb_surface &source, int x) {
        const int loaded = gb_clamp(x, 0, source.width - PIXELS);
        offset = loaded * CHANNELS;
        beyond = gb_min(x - loaded, PIXELS - 1);
        aligned = !any_lane((offset | source.alignment) % alignof(Words) != 0);
    }

    GB_MEMBER void load(Words (&rows)[CELL], const gb_window &window, int y, int step) const {
        if (aligned) {
            UNROLL
            for (int i = 0; i < CELL; i++)
                rows[i] = *reinterpret_cast<const Words *>(nearest_row(&window, y + i * step) + offset);
            return;
        }
        LooseWords<WORDS> loose[CELL];
        UNROLL
        for (int i = 0; i < CELL; i++)
            loose[i].fetch(nearest_row(&window, y + i * step) + offset, false);
        UNROLL
        for (int i = 0; i < CELL; i++)
            rows[i] = loose[i].words();
    }

    /* From the sums of the loaded columns to those of its own. On the left they are all outside or none. */
    GB_MEMBER void clamp(unsigned (&sums)[SAMPLES]) const {
        UNROLL
        for (int i = CHANNELS; i < SAMPLES; i++)
            sums[i] = beyond < 0 ? sums[i % CHANNELS] : sums[i];
        UNROLL
        for (int shift = 1; shift < PIXELS; shift *= 2) {
            UNROLL
            for (int i = 0; i < SAMPLES; i++)
                if (gb_max(beyond, 0) & shift)
                    sums[i] = sums[gb_min(i / CHANNELS + shift, PIXELS - 1) * CHANNELS + i % CHANNELS];
        }
    }
};

GB_INLINE bool is_translucent(const Words (&rows)[CELL]) {
    unsigned common = ~0U;
    UNROLL
    for (int i = 0; i < CELL * WORDS; i++)
        common &= rows[i / WORDS][i % WORDS];
    return !are_opaque_bytes(common);
}

/* sums[j] has then seen j + 1 groups of rows. */
template <class Mode>
GB_INLINE void add_rows(unsigned (&sums)[CELLS][Mode::TERMS], const Words (&rows)[CELL]) {
    UNROLL
    for (int i = 0; i < Mode::TERMS; i++) {
        UNROLL
        for (int j = CELLS - 1; j >= 0; j--) {
            sums[j][i] = j > 0 ? sums[gb_max(j - 1, 0)][i] : 0;
            UNROLL
            for (int row = 0; row < CELL; row++)
                sums[j][i] += gb_reduce_weight(CELL * j + row) * Mode::term(rows[row], i);
        }
    }
}

/* The cells whose windows begin at this thread's quads. The whole warp takes part. */
GB_INLINE Vector<unsigned short, WORDS> reduce_across(const unsigned (&sums)[SAMPLES]) {
    Vector<unsigned short, WORDS> cells;
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        unsigned partial[QUADS + 1];
        UNROLL
        for (int j = CELLS - 1; j >= 0; j--) {
            if (j < CELLS - 1)
                partial[QUADS] = shuffle(partial[0], lane_index() + 1);
            UNROLL
            for (int q = 0; q < QUADS; q++) {
                partial[q] = j == CELLS - 1 ? 128 : partial[q + 1];
                UNROLL
                for (int i = 0; i < CELL; i++)
                    partial[q] += gb_reduce_weight(CELL * j + i) * sums[(CELL * q + i) * CHANNELS + c];
            }
        }
        UNROLL
        for (int q = 0; q < QUADS; q++)
            cells[q * CHANNELS + c] = (unsigned short)(partial[q] >> 8);
    }
    return cells;
}

/* With WHILE_OPAQUE it stops at the first cell that translucency touches. */
template <class Mode, bool WHILE_OPAQUE>
GB_INLINE void reduce(const gb_stage_args &args, int column, Walk &walk) {
    const Columns columns(args.source, CELL * column - GB_PYRAMID_TAPS);
    const bool stores = lane_index() < GB_REDUCE_LANES && column < args.target.width;
    unsigned sums[CELLS][Mode::TERMS] = {};
    NO_UNROLL
    for (int y = walk.first_row(), missing = CELLS - 1; walk.count > 0; y += CELL * walk.step, missing--) {
        Words rows[CELL];
        columns.load(rows, args.source.window, y, walk.step);
        if (walk.count > 1) /* a cache line serves four lanes or more, so they can take a row each */
            prefetch_to_l2(nearest_row(&args.source.window, y + (CELL + lane_index() % CELL) * walk.step) +
                           columns.offset);
        if (WHILE_OPAQUE && any_lane(is_translucent(rows)))
            return;
        add_rows<Mode>(sums, rows);
        if (missing > 0)
            continue;
        unsigned finished[SAMPLES];
        UNROLL
        for (int i = 0; i < SAMPLES; i++)
            finished[i] = Mode::column_sum(sums[CELLS - 1], i);
        if (columns.beyond != 0) {
            columns.clamp(finished);
            keep_branch();
        }
        auto cells = reduce_across(finished);
        if (stores) /* the last few may fall into the row's padding */
            *reinterpret_cast<decltype(cells) *>(gb_window_row(&args.target.window, walk.cell) +
                                                 column * CHANNELS * 2) = cells;
        walk.cell += walk.step;
        walk.count--;
    }
}

KERNEL(gb_stage_args, GB_PYRAMID_THREADS, WITH_ALPHA ? 3 : 5) {
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int first = tile.columns.first + warp_index() * GB_REDUCE_LANES * QUADS;
    if (first >= tile.columns.end)
        return;
    const bool upwards = (tile.rows.first - args.target.window.rows.first) / args.tiling.height % 2;
    Walk walk = {upwards ? tile.rows.end - 1 : tile.rows.first, gb_span_size(tile.rows), upwards ? -1 : 1};
    reduce<Plain, WITH_ALPHA>(args, first + lane_index() * QUADS, walk);
    if (WITH_ALPHA)
        reduce<Weighted, false>(args, first + lane_index() * QUADS, walk);
}
