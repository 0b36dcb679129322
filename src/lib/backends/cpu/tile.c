#include "lib/backends/cpu/tile.h"

#include <string.h>

#include "base/buffer.h"

void gb_repeat_pixel(unsigned char *out, const unsigned char *pixel, size_t pixel_bytes, size_t size) {
    memcpy(out, pixel, pixel_bytes);
    for (size_t done = pixel_bytes; done < size; done *= 2)
        memcpy(out + done, out, gb_min_size(done, size - done));
}

/* The columns all lie on one side of the image. */
static void copy_outside(unsigned char *out, const unsigned char *row, gb_span columns,
                         const gb_stage *stage) {
    const size_t pixel = (size_t)gb_pixel_bytes(&stage->source), size = (size_t)gb_span_size(columns) * pixel;
    const int edge = gb_stage_edge(stage, false), width = stage->source_width;
    if (edge == GB_ZERO || size == 0) {
        memset(out, 0, size);
    } else if (edge == GB_CLAMP) {
        gb_repeat_pixel(out, row + (size_t)gb_edge_source(columns.first, width, edge) * pixel, pixel, size);
    } else {
        for (int x = columns.first; x < columns.end; x++, out += pixel)
            memcpy(out, row + (size_t)gb_edge_source(x, width, edge) * pixel, pixel);
    }
}

const unsigned char *gb_tile_source(const gb_tile *tile, gb_span columns, int y, unsigned char *spare) {
    const gb_stage *stage = tile->stage;
    const ptrdiff_t pixel = gb_pixel_bytes(&stage->source);
    const int source_y = gb_edge_source(y, stage->source_height, gb_stage_edge(stage, true));
    if (source_y == GB_OUTSIDE)
        return memset(spare, 0, (size_t)(gb_span_size(columns) * pixel));

    const unsigned char *row = gb_window_row(&tile->source, source_y);
    const gb_span inside = {gb_clamp(0, columns.first, columns.end),
                            gb_clamp(stage->source_width, columns.first, columns.end)};
    if (gb_span_size(inside) == gb_span_size(columns))
        return row + columns.first * pixel;

    copy_outside(spare, row, (gb_span){columns.first, inside.first}, stage);
    if (gb_span_size(inside) > 0)
        memcpy(spare + (inside.first - columns.first) * pixel, row + inside.first * pixel,
               (size_t)(gb_span_size(inside) * pixel));
    copy_outside(spare + (inside.end - columns.first) * pixel, row, (gb_span){inside.end, columns.end},
                 stage);
    return spare;
}

static gb_ahead ahead_in(const gb_window *window, const gb_encoding *encoding, int x, gb_span rows) {
    const int first = gb_max(rows.first, window->rows.first), end = gb_min(rows.end, window->rows.end);
    if (first >= end)
        return (gb_ahead){0};
    return (gb_ahead){gb_window_row(window, first) + (ptrdiff_t)x * gb_pixel_bytes(encoding), window->stride,
                      end - first, 1 << encoding->type};
}

gb_ahead gb_tile_source_ahead(const gb_tile *tile, int x, gb_span rows) {
    return ahead_in(&tile->source, &tile->stage->source, gb_max(x, 0), rows);
}

gb_ahead gb_tile_target_ahead(const gb_tile *tile, gb_span rows) {
    return ahead_in(&tile->target, &tile->stage->target, tile->columns.first, rows);
}
