/* Each warp makes a few rows of 32 pixels. The windows overlap so much that the first-level cache holds them.
 */
#include "filters/sample_column.h"

#include "lib/filters/bilateral.h"

typedef Vector<float, CHANNELS> Samples;

GB_INLINE Samples filter_pixel(const gb_operation_args &args, int x, int y) {
    const gb_parameters &p = args.parameters;
    const Samples middle = *reinterpret_cast<const Samples *>(
        pixel_address<WorkingFormat>(args.source, x + p.reach_x, y + p.reach_y));
    float totals[CHANNELS + 1] = {};
    NO_UNROLL
    for (int dy = 0; dy <= 2 * p.reach_y; dy++) {
        const gb_bilateral_row row = gb_bilateral_rows(&p)[dy];
        const int first = p.reach_x - int(row.half), count = 2 * int(row.half) + 1;
        const auto *pixels =
            reinterpret_cast<const Samples *>(pixel_address<WorkingFormat>(args.source, x + first, y + dy));
        const float *across = p.table + first;
        float sums[CHANNELS + 1] = {};
        _Pragma("unroll 8") for (int i = 0; i < count; i++) {
            const Samples pixel = pixels[i];
            gb_bilateral_tap(sums, middle.item, pixel.item, 1, CHANNELS, across[i] + row.exponent,
                             p.values[0]);
        }
        UNROLL
        for (int c = 0; c <= CHANNELS; c++)
            totals[c] += sums[c];
    }
    Samples result;
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        result[c] = middle[c] + totals[c] / totals[CHANNELS];
    return result;
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = tile.columns.first + lane_index(), top = tile.rows.first + warp_index() * GB_BILATERAL_ROWS;
    NO_UNROLL
    for (int y = top; x < tile.columns.end && y < gb_min(top + GB_BILATERAL_ROWS, tile.rows.end); y++)
        *reinterpret_cast<Samples *>(pixel_address<WorkingFormat>(args.target, x, y)) =
            filter_pixel(args, x, y);
}
