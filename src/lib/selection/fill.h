/* A smooth fill for holes, from the pixels around them alone. */
#ifndef GB_LIB_SELECTION_FILL_H
#define GB_LIB_SELECTION_FILL_H

#include "base/error.h"
#include "lib/plan/window.h"

/* Rows of floats, from row 0. */
typedef struct gb_fill_level {
    gb_window values, known; /* the latter has one channel, which is 0 in a hole and else 1 */
    int width, channels;
} gb_fill_level;

/* Overwrites the values in the holes without reading them. If nothing is known they become `otherwise`. */
bool gb_fill_holes(const gb_fill_level *level, const float *otherwise, gb_error *error);

/* What that allocates. */
size_t gb_fill_bytes(int width, int height, int channels);

#endif
