/* GB_METHOD_FLOAT_ROWS_FIRST, the last stage of the multi-rate Gaussian. An axis either interpolates
 * between four cells or is left alone. Built for each CHANNELS, and CAREFUL or not.
 *
 * A thread walks down four columns and keeps, in registers, the four coarse rows around it, already
 * interpolated along their length. */
#include "quads.h"

constexpr int CELLS = 4;

typedef Vector<float, CELLS> Weights;

GB_INLINE Weights weights_of(const gb_axis &axis, int output) {
    return reinterpret_cast<const Weights *>(axis.weights)[output & ((1 << axis.phase_bits) - 1)];
}

GB_INLINE Pixel blend(const Weights &weights, const Pixel &a, const Pixel &b, const Pixel &c, const Pixel &d,
                      bool centred) {
    Pixel result = {};
    UNROLL
    for (int i = 0; i < CHANNELS; i++) {
        const float centre = CAREFUL && centred ? c[i] : 0, taps[CELLS] = {a[i], b[i], c[i], d[i]};
        float sum = 0;
        UNROLL
        for (int tap = 0; tap < CELLS; tap++)
            sum = __builtin_fmaf(weights[tap], CAREFUL ? taps[tap] - centre : taps[tap], sum);
        result[i] = CAREFUL ? sum + centre : sum;
    }
    return result;
}

/* Lanes beyond the image's right edge compute on its last cell, and store nothing. */
GB_INLINE Pixel load_cell(const byte *row, int cell, int cells) {
    const auto stored = reinterpret_cast<const Vector<float, CHANNELS> *>(row)[gb_min(cell, cells - 1)];
    Pixel pixel = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        pixel[c] = stored[c];
    return pixel;
}

GB_INLINE void interpolate_row(Pixel (&quad)[GB_QUAD], const gb_banded_args &args, int x, int coarse_y) {
    const byte *row = nearest_row(args.source.window, coarse_y);
    const int first = gb_axis_first(&args.x, x);
    Pixel cells[CELLS];
    UNROLL
    for (int i = 0; i < CELLS; i++)
        cells[i] = load_cell(row, first + i, args.x.source_size);
    if (args.x.taps == 1) {
        UNROLL
        for (int i = 0; i < GB_QUAD; i++)
            quad[i] = cells[i];
        return;
    }
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        if (i == 2 && args.x.phase_bits == 1) { /* only cells of two pixels change within a quad */
            UNROLL
            for (int k = 0; k < CELLS; k++)
                cells[k] = k + 1 < CELLS ? cells[k + 1] : load_cell(row, first + CELLS, args.x.source_size);
        }
        quad[i] = blend(weights_of(args.x, x + i), cells[0], cells[1], cells[2], cells[3], args.x.centred);
    }
}

/* Bytes with nothing to convert. Being means of bytes, they need no clamping either. */
GB_INLINE bool is_plain_bytes(const gb_encoding &encoding) {
    return !CAREFUL && encoding.type == GB_U8 && !encoding.curve && encoding.scale == 1 && encoding.max == 255;
}

GB_INLINE void store_row(const gb_surface &target, const WarpOutput &output, int y, Pixel (&quad)[GB_QUAD]) {
    bool plain = is_plain_bytes(target.encoding);
    if (CHANNELS % 2 == 0 && plain && target.encoding.weighted) {
        /* A lane's pixels all take one way, but its neighbours' may not: the stores must stay together. */
        UNROLL
        for (int i = 0; i < GB_QUAD; i++)
            if (!gb_is_opaque(&target.encoding, quad[i][CHANNELS - 1])) {
                gb_unweight_pixel(&target.encoding, CHANNELS, quad[i].item);
                UNROLL
                for (int c = 0; c < CHANNELS; c++)
                    quad[i][c] = gb_saturate(quad[i][c], 255);
            }
    }
    if (!plain) {
        store_quad(target, output, y, quad);
        return;
    }
    float samples[QUAD_SAMPLES];
    UNROLL
    for (int i = 0; i < QUAD_SAMPLES; i++)
        samples[i] = quad[i / CHANNELS][i % CHANNELS] + 0.5F;
    store_quad_samples<GB_U8>(target, output, y, samples);
}

KERNEL(gb_banded_args, GB_INTERPOLATE_THREADS, CAREFUL ? 3 : 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    byte *staging = shared_memory() + warp_index() * GB_STAGING_BYTES(CHANNELS << args.target.encoding.type);
    const WarpOutput output = warp_output(tile.columns, warp_index(), staging);
    if (output.pixels <= 0)
        return;
    const int x = output.x + GB_QUAD * lane_index();

    Pixel rows[CELLS][GB_QUAD] = {};
    int loaded = gb_axis_first(&args.y, tile.rows.first);
    NO_UNROLL
    for (int y = tile.rows.first; y < tile.rows.end; y++) {
        NO_UNROLL
        for (; loaded < gb_axis_first(&args.y, y) + args.y.taps; loaded++) {
            UNROLL
            for (int k = 0; k < (CELLS - 1) * GB_QUAD; k++)
                rows[k / GB_QUAD][k % GB_QUAD] = rows[k / GB_QUAD + 1][k % GB_QUAD];
            interpolate_row(rows[CELLS - 1], args, x, loaded);
        }
        Pixel quad[GB_QUAD];
        if (args.y.taps == 1) {
            UNROLL
            for (int i = 0; i < GB_QUAD; i++)
                quad[i] = rows[CELLS - 1][i];
        } else {
            const Weights weights = weights_of(args.y, y);
            UNROLL
            for (int i = 0; i < GB_QUAD; i++)
                quad[i] = blend(weights, rows[0][i], rows[1][i], rows[2][i], rows[3][i], args.y.centred);
        }
        store_row(args.target, output, y, quad);
    }
}
