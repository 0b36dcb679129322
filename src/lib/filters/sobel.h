/* Shared with the kernel. values[0] is 1 if the last channel is alpha, which is kept. */
#ifndef GB_LIB_FILTERS_SOBEL_H
#define GB_LIB_FILTERS_SOBEL_H

#include "lib/plan/parameters.h"

/* The rows begin at the left neighbour, and `step` is a pixel. */
GB_INLINE float gb_sobel(const GB_GLOBAL float *above, const GB_GLOBAL float *row,
                         const GB_GLOBAL float *below, gb_int64 step) {
    const float across =
        (above[2 * step] - above[0]) + (below[2 * step] - below[0]) + 2 * (row[2 * step] - row[0]);
    const float down =
        (below[0] - above[0]) + (below[2 * step] - above[2 * step]) + 2 * (below[step] - above[step]);
    return GB_SQUARE_ROOT(across * across + down * down) * 0.25f;
}

#endif
