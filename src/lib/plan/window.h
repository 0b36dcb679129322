/* Some consecutive rows of an image, in host or device memory. Free of system headers. */
#ifndef GB_LIB_PLAN_WINDOW_H
#define GB_LIB_PLAN_WINDOW_H

#include "lib/plan/edge.h"

typedef struct gb_window {
    GB_GLOBAL unsigned char *data; /* the first of `rows` */
    gb_int64 stride;
    gb_span rows;
    gb_int64 image_step; /* in a launch on a batch, from one image's rows to the next one's */
} gb_window;

/* A kernel sees only the image of its own block. */
#ifndef GB_IMAGE_INDEX
#define GB_IMAGE_INDEX 0
#endif

GB_INLINE GB_GLOBAL unsigned char *gb_window_row(const gb_window *window, int y) {
    return window->data + GB_IMAGE_INDEX * window->image_step + (y - window->rows.first) * window->stride;
}

GB_INLINE gb_window gb_window_part(const gb_window *window, gb_span rows) {
    const gb_window part = {gb_window_row(window, rows.first), window->stride, rows, window->image_step};
    return part;
}

#endif
