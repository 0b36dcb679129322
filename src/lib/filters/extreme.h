/* Erode and dilate. Shared with the kernels. The reaches are the radii, and options[0] is 1 for the greatest.
 *
 * Down the columns both backends use van Herk's method. Rows are cut into blocks as tall as the window, so
 * each window is the end of one block and the start of the next, and running extremes give both. Along the
 * rows a window is built from GB_EXTREME_RADIX shorter ones, which suits vectors better, and takes six rounds
 * at most up to a radius of 2047. */
#ifndef GB_LIB_FILTERS_EXTREME_H
#define GB_LIB_FILTERS_EXTREME_H

#include "lib/plan/edge.h"

enum {
    GB_EXTREME_RADIX = 4
};

/* Floats are compared as these integers, which have their order, and a place for NaN too. Doing it twice
 * gives the float's bits again. */
GB_INLINE int gb_ordered_bits(int bits) {
    return bits ^ (int)((unsigned)(bits >> 31) >> 1);
}

/* An edge that repeats or reflects the image brings nothing into a window that it does not hold already. */
GB_INLINE int gb_edge_adds_samples(int edge) {
    return edge == GB_WRAP || edge == GB_ZERO;
}

#endif
