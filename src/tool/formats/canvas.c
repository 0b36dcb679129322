#include "tool/formats/canvas.h"

#include <string.h>

unsigned char *gb_canvas_row(const gb_canvas *canvas, const gb_picture *picture, int y) {
    return canvas->pixels.data + (size_t)(canvas->area.y + y) * gb_picture_row_bytes(picture) +
           (size_t)canvas->area.x * gb_picture_pixel_bytes(picture);
}

static void dispose(gb_canvas *canvas, const gb_picture *picture) {
    const size_t size = (size_t)canvas->area.width * gb_picture_pixel_bytes(picture);
    for (int y = 0; y < canvas->area.height; y++) {
        if (canvas->area.disposal == GB_CLEAR)
            memset(gb_canvas_row(canvas, picture, y), 0, size);
        else if (canvas->area.disposal == GB_RESTORE)
            memcpy(gb_canvas_row(canvas, picture, y), canvas->saved.data + (size_t)y * size, size);
    }
}

bool gb_canvas_begin_frame(gb_canvas *canvas, const gb_picture *picture, gb_frame_area area,
                           gb_error *error) {
    if (!canvas->pixels.data) {
        if (!gb_buffer_reserve(&canvas->pixels, gb_picture_bytes(picture), error))
            return false;
        memset(canvas->pixels.data, 0, canvas->pixels.size);
    }
    dispose(canvas, picture);
    canvas->area = area;
    if (area.disposal != GB_RESTORE)
        return true;
    const size_t size = (size_t)area.width * gb_picture_pixel_bytes(picture);
    if (!gb_buffer_reserve(&canvas->saved, gb_picture_bytes(picture), error))
        return false;
    for (int y = 0; y < area.height; y++)
        memcpy(canvas->saved.data + (size_t)y * size, gb_canvas_row(canvas, picture, y), size);
    return true;
}

bool gb_frame_uncovers_canvas(gb_frame_area area, const gb_picture *picture, bool is_first, bool is_last) {
    if (is_first && (area.width < picture->width || area.height < picture->height))
        return true;
    return !is_last && (area.disposal == GB_CLEAR || (is_first && area.disposal == GB_RESTORE));
}

void gb_canvas_free(gb_canvas *canvas) {
    gb_buffer_free(&canvas->pixels);
    gb_buffer_free(&canvas->saved);
}
