/* GB_METHOD_FLOAT_ROWS_FIRST, the last stage of the multi-rate Gaussian. An axis either interpolates
 * between four cells or is left alone. Built for each CHANNELS and SAMPLE_TYPE.
 *
 * A thread walks down four columns and keeps, in registers, the four coarse rows around it, already
 * interpolated along their length. */
#include "cuda/quads.h"

constexpr int CELLS = GB_SPLINE_CELLS;

typedef Vector<float, CELLS> Weights;

/* Global loads return in order, so weights from there would wait behind the cells that are fetched ahead. */
struct Shared {
    Weights across[GB_MAX_CELL], down[GB_MAX_CELL];
};

GB_INLINE Shared &shared() {
    return *reinterpret_cast<Shared *>(shared_memory());
}

GB_INLINE void stage_weights(Weights *staged, const gb_axis &axis) {
    if (axis.taps == CELLS && thread_index() < 1 << axis.phase_bits)
        staged[thread_index()] = reinterpret_cast<const Weights *>(axis.weights)[thread_index()];
}

GB_INLINE int phase_of(const gb_axis &axis, int output) {
    return output & ((1 << axis.phase_bits) - 1);
}

GB_INLINE Pixel blend(const Weights weights, const Pixel &a, const Pixel &b, const Pixel &c, const Pixel &d,
                      float snap) {
    Pixel sum = {};
    add_weighted(&sum, weights[0], a);
    add_weighted(&sum, weights[1], b);
    add_weighted(&sum, weights[2], c);
    add_weighted(&sum, weights[3], d);
    if (SAMPLE_TYPE == GB_F32)
        snap_pixel(&sum, c, snap);
    return sum;
}

/* The cells of one coarse row that a quad reads. Only with cells of two pixels are there five. */
struct Cells {
    Pixel cell[CELLS + 1];

    /* Lanes beyond the image's right edge compute on its last cell, and store nothing. */
    GB_MEMBER void fetch(const gb_stage_args &args, int x, int y) {
        const byte *row = nearest_row(&args.source.window, y);
        const int first = gb_axis_first(&args.x, x), last = args.x.source_size - 1;
        const bool inside = first + CELLS <= last;
        UNROLL
        for (int i = 0; i <= CELLS; i++) {
            if (i == CELLS && args.x.phase_bits != 1)
                break;
            cell[i] = load_working(&args.source, row, inside ? first + i : gb_min(first + i, last));
        }
    }

    GB_MEMBER void interpolate(Pixel (&quad)[GB_QUAD], const gb_axis &axis, int x) const {
        if (axis.taps == 1) {
            UNROLL
            for (int i = 0; i < GB_QUAD; i++)
                quad[i] = cell[i];
        } else if (axis.phase_bits == 1) {
            UNROLL
            for (int i = 0; i < GB_QUAD; i++)
                quad[i] = blend(shared().across[i % 2], cell[i / 2], cell[i / 2 + 1], cell[i / 2 + 2],
                                cell[i / 2 + 3], axis.snap);
            keep_branch();
        } else {
            UNROLL
            for (int i = 0; i < GB_QUAD; i++)
                quad[i] = blend(shared().across[phase_of(axis, x) + i], cell[0], cell[1], cell[2], cell[3],
                                axis.snap);
            keep_branch();
        }
    }
};

typedef QuadWriter<SAMPLE_TYPE> Writer;

template <class F>
GB_INLINE void walk_down(const gb_stage_args &args, gb_span rows, int x, Writer writer) {
    const gb_encoding encoding = known(F::CODE, args.target.encoding);
    const gb_int64 stride = args.target.window.stride;
    int coarse_y = gb_axis_first(&args.y, rows.first), y = rows.first;
    Cells ahead;
    ahead.fetch(args, x, coarse_y);
    Pixel around[CELLS][GB_QUAD] = {};
    NO_UNROLL
    for (int missing = args.y.taps - 1; y < rows.end; missing--) {
        UNROLL
        for (int k = 0; k < (CELLS - 1) * GB_QUAD; k++)
            around[k / GB_QUAD][k % GB_QUAD] = around[k / GB_QUAD + 1][k % GB_QUAD];
        ahead.interpolate(around[CELLS - 1], args.x, x);
        ahead.fetch(args, x, ++coarse_y);
        if (missing > 0)
            continue;
        if (args.y.taps == 1) {
            writer.put(Writer::encode(around[CELLS - 1], encoding), stride);
            y++;
            continue;
        }
        const Weights *weights = shared().down + phase_of(args.y, y);
        NO_UNROLL
        for (const int end = gb_min((y | ((1 << args.y.phase_bits) - 1)) + 1, rows.end); y < end; y++) {
            const Weights own = *weights++;
            Pixel quad[GB_QUAD];
            UNROLL
            for (int i = 0; i < GB_QUAD; i++)
                quad[i] = blend(own, around[0][i], around[1][i], around[2][i], around[3][i], args.y.snap);
            writer.put(Writer::encode(quad, encoding), stride);
        }
    }
}

KERNEL(gb_stage_args, GB_INTERPOLATE_THREADS, CHANNELS == 4 ? 3 : 4) {
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int x = tile.columns.first + warp_index() * Writer::WARP_PIXELS;
    const Writer writer(args.target, x, tile.columns.end, tile.rows.first, shared_memory() + sizeof(Shared));
    stage_weights(shared().across, args.x);
    stage_weights(shared().down, args.y);
    sync_block();
    if (writer.pixels > 0)
        with_format_of_type<SAMPLE_TYPE, true>(args.target.encoding, [&](auto format) {
            walk_down<decltype(format)>(args, tile.rows, x + GB_QUAD * lane_index(), writer);
        });
}
