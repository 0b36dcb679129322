/* A thread makes one pixel of a few rows. */
#include "filters/sample_column.h"

#include "lib/filters/unsharp.h"

template <class F>
GB_INLINE Pixel load_pixel(const gb_surface &surface, int x, int y) {
    StoredPixel<F::TYPE> stored;
    stored.fetch(pixel_address<F>(surface, x, y), surface.alignment >= F::PIXEL_BYTES);
    return stored.decode(F::known(surface.encoding));
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = tile.columns.first + thread_index();
    NO_UNROLL
    for (int y = tile.rows.first; x < tile.columns.end && y < tile.rows.end; y++) {
        const Pixel blurred = load_pixel<WorkingFormat>(args.source, x, y);
        Pixel pixel = {};
        with_format<false>(args.original.encoding,
                           [&](auto format) { pixel = load_pixel<decltype(format)>(args.original, x, y); });
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            pixel[c] = gb_sharpen(pixel[c], blurred[c], args.parameters.values[0], args.parameters.values[1]);
        with_format<true>(args.target.encoding, [&](auto format) {
            store_pixel<decltype(format)>(args.target, pixel_address<decltype(format)>(args.target, x, y),
                                          pixel);
        });
    }
}
