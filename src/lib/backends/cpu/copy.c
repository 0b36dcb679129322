/* GB_METHOD_COPY, and float stages that only extend the edges. */
#include <string.h>

#include "lib/backends/cpu/tile.h"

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
    const gb_stage *stage = tile->stage;
    const gb_span columns = {tile->columns.first + stage->x.origin, tile->columns.end + stage->x.origin};
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        unsigned char *out = gb_tile_target(tile, y);
        const unsigned char *row = gb_tile_source(tile, columns, y + stage->y.origin, out);
        if (row != out)
            memcpy(out, row, (size_t)gb_span_size(columns) * (size_t)gb_pixel_bytes(&stage->source));
    }
    return 0;
}

const gb_cpu_method gb_cpu_copy = {tile_width, start_rows, scratch_bytes, run};
