/* A Gaussian or a box on a small patch, as two dense matrices. A plan costs by the radius, however few pixels
 * it has, and a data set's boxes are many and small. Every backend leaves these to the host, so the bytes
 * agree. */
#ifndef GB_LIB_SELECTION_SMALL_PATCH_H
#define GB_LIB_SELECTION_SMALL_PATCH_H

#include "lib/selection/canvas.h"

enum {
    GB_SMALL_SIDE = 64
};

typedef struct gb_small_scratch {
    float down[GB_SMALL_SIDE * GB_SMALL_SIDE], across[GB_SMALL_SIDE * GB_SMALL_SIDE];
    float planes[2][GB_SMALL_SIDE * GB_SMALL_SIDE * GB_MAX_CHANNELS];
} gb_small_scratch;

bool gb_is_small_patch(gb_rectangle area, const gb_request *request);

/* Makes `filtered` and `weights` of a canvas whose support is its area. They share a factor, which their
 * quotient cancels. */
void gb_filter_small_patch(const gb_canvas *canvas, const gb_request *request, gb_small_scratch *scratch);

#endif
