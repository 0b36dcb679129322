/* What an animation's frames are drawn on. A frame covers some area, and says what becomes of that
 * afterwards. */
#ifndef GB_TOOL_FORMATS_CANVAS_H
#define GB_TOOL_FORMATS_CANVAS_H

#include "base/buffer.h"
#include "tool/metadata/picture.h"

/* Numbered as in APNG. */
typedef enum gb_disposal {
    GB_LEAVE,
    GB_CLEAR,
    GB_RESTORE
} gb_disposal;

typedef struct gb_frame_area {
    int x, y, width, height; /* within the canvas */
    gb_disposal disposal;
} gb_frame_area;

typedef struct gb_canvas {
    gb_buffer pixels, saved;
    gb_frame_area area; /* of the latest frame */
} gb_canvas;

/* Disposes of the frame before. The canvas starts out transparent. */
bool gb_canvas_begin_frame(gb_canvas *canvas, const gb_picture *picture, gb_frame_area area, gb_error *error);

/* The first pixel of the frame's row `y`. */
unsigned char *gb_canvas_row(const gb_canvas *canvas, const gb_picture *picture, int y);

/* Whether a frame lets the empty canvas show, in it or in the next one. */
bool gb_frame_uncovers_canvas(gb_frame_area area, const gb_picture *picture, bool is_first, bool is_last);

void gb_canvas_free(gb_canvas *canvas);

#endif
