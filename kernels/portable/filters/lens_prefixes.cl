/* gb_lens_prefixes of src/lib/filters/lens/lens.h. A block walks along one row. */
#include "portable/pixels.h"

enum {
    THREADS = GB_OPERATION_THREADS
};

typedef unsigned Sum;

GB_INLINE Sum zero_sum(void) {
    return 0;
}

GB_INLINE Sum add_sums(Sum a, Sum b) {
    return a + b;
}

#include "portable/scan.h"

GB_INLINE void set_steps(LOCAL Scan *scan, int index, const gb_stage_args *args, int x, int y) {
    const Pixel pixel = load_working(&args->source, gb_window_row(&args->source.window, y),
                                     gb_min(x, args->source.width - 1));
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        set_value(scan, index, c, (Sum)gb_box_steps(pixel.at[c], args->parameters.values[0]));
}

GB_INLINE void store_sums(const LOCAL Scan *scan, int index, const gb_surface *target, int x, int y) {
    Pixel sums = zero_pixel();
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums.at[c] = gb_float_of_bits(sum_before(scan, index, c));
    if (x < target->width)
        store_encoded(WORKING, pixel_address(WORKING, target, x, y), sums, 1);
}

STAGE_KERNEL(THREADS, 8) {
    LOCAL Scan *scan = (LOCAL Scan *)shared;
    const int y = block_tile(&args->tiling, &args->target).rows.first;
    start_scan(scan);
    NO_UNROLL
    for (int x = 0; x < args->target.width; x += SCAN_LENGTH) {
        EACH_THREAD (thread) {
            UNROLL
            for (int i = 0; i < SCAN_LENGTH; i += THREADS)
                set_steps(scan, i + thread, args, x + i + thread, y);
        }
        run_scan(scan);
        EACH_THREAD (thread) {
            UNROLL
            for (int i = 0; i < SCAN_LENGTH; i += THREADS)
                store_sums(scan, i + thread, &args->target, x + i + thread, y);
        }
    }
}
