/* Shared with the kernel. The table is a list of runs of taps, which are added in its order. Each tap of a
 * run is a row below the one before, and values[0] pixels to the right. */
#ifndef GB_LIB_FILTERS_MOTION_H
#define GB_LIB_FILTERS_MOTION_H

#include "lib/plan/parameters.h"

/* On the GPU a thread makes pixels that lie as the taps of a run do, so that they share its loads. */
enum {
    GB_MOTION_RUN = 10,
    GB_MOTION_ROWS = 16
};

typedef struct gb_motion_run {
    short x, y; /* from the corner of the window */
    int taps;
    float weights[GB_MOTION_RUN];
} gb_motion_run;

GB_INLINE int gb_motion_run_count(const gb_parameters *parameters) {
    return parameters->table_size / (int)(sizeof(gb_motion_run) / sizeof(float));
}

#endif
