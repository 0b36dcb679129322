/* GB_METHOD_COPY. */
#include <string.h>

#include "cpu/tile.h"

static int tile_width(const gb_stage *stage) {
    return stage->width;
}

static int start_rows(const gb_stage *stage) {
    (void)stage;
    return 0;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)stage, (void)width;
    return 0;
}

static uint32_t run(const gb_tile *tile) {
    const size_t pixel = (size_t)gb_pixel_bytes(&tile->stage->source);
    for (int y = tile->rows.first; y < tile->rows.end; y++)
        memcpy(gb_tile_target(tile, y), gb_window_row(&tile->source, y) + (size_t)tile->columns.first * pixel,
               (size_t)gb_span_size(tile->columns) * pixel);
    return 0;
}

const gb_cpu_method gb_cpu_copy = {tile_width, start_rows, scratch_bytes, run};
