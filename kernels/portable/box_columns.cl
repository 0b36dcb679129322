/* The vertical half of the box methods: a thread slides a window down part of one column, and stores
 * working values. */
#include "portable/box_sum.h"

enum {
    BATCH = 4
};

GB_INLINE void sum_first_window(int format, Sum *window, const gb_box *box, Column column, int y) {
    clear_sums(window);
    NO_UNROLL
    for (int which = 0; which < GB_WINDOW_RUNS; which++) {
        const gb_run run = gb_window_run(gb_box_window(box, y), box->size, box->edge, which);
        NO_UNROLL
        for (int row = run.span.first; row < run.span.end; row += MOST_FETCHED) {
            Pixel pixels[MOST_FETCHED];
            load_column(format, pixels, MOST_FETCHED, column, row, 1);
            UNROLL
            for (int i = 0; i < MOST_FETCHED; i++)
                add_pixel(window, box, pixels[i], row + i < run.span.end ? run.times : 0);
        }
    }
}

GB_INLINE void slide_down(int format, const gb_stage_args *args, int x, gb_span rows) {
    const gb_box *box = &args->box_y;
    const Column column = {&args->source, x, box->size, box->edge};
    Sum window[CHANNELS];
    sum_first_window(format, window, box, column, rows.first);
    Pixel left; /* the pixel that left last */
    load_column(format, &left, 1, column, rows.first - box->radius - 1, 1);

    StoredPixel entering_ahead[BATCH] = {{{0}}}, leaving_ahead[BATCH] = {{{0}}};
    GB_GLOBAL byte *address = pixel_address(WORKING, &args->target, x, rows.first);
    NO_UNROLL
    for (int y = rows.first - BATCH; y < rows.end; y += BATCH) {
        Pixel entering[BATCH], leaving[BATCH];
        decode_column(format, entering, entering_ahead, BATCH, column);
        decode_column(format, leaving, leaving_ahead, BATCH, column);
        fetch_column(format, entering_ahead, BATCH, column, y + BATCH + box->radius + 1, 1);
        fetch_column(format, leaving_ahead, BATCH, column, y + BATCH - box->radius, 1);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            if (y < rows.first || y + i >= rows.end)
                continue;
            store_encoded(WORKING, address, box_pixel(box, window, left, entering[i]), 1);
            address += args->target.window.stride;
            left = leaving[i];
            add_pixel(window, box, leaving[i], -1);
            add_pixel(window, box, entering[i], 1);
        }
    }
}

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    WITH_INPUT_FORMAT(args->source.encoding, slide_down(format, args, x, rows));
}

STAGE_KERNEL(GB_OPERATION_THREADS, VARIANT == GB_BOX_OF_ANY ? 3 : 4) {
    EACH_COLUMN(make_column);
}
