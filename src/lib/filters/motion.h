/* Shared with the kernel. The table is a list of taps, which are added in its order. */
#ifndef GB_LIB_FILTERS_MOTION_H
#define GB_LIB_FILTERS_MOTION_H

#include "lib/plan/parameters.h"

typedef struct gb_tap {
    float x, y; /* whole numbers, from the corner of the window */
    float weight;
} gb_tap;

GB_INLINE int gb_tap_count(const gb_parameters *parameters) {
    return parameters->table_size / (int)(sizeof(gb_tap) / sizeof(float));
}

#endif
