/* What the median's methods share with their kernels. Each channel has its own median, of the stored
 * samples. */
#ifndef GB_LIB_FILTERS_MEDIAN_MEDIAN_H
#define GB_LIB_FILTERS_MEDIAN_MEDIAN_H

#include "lib/plan/parameters.h"

enum {
    GB_NETWORK_SIDE = 5, /* the largest window for median_network.h */
    GB_PLANES_SIDE = 7,  /* and for median_planes.cl */
    GB_HISTOGRAM_THREADS = 64,
    GB_HISTOGRAM_SHARED = 256 * GB_HISTOGRAM_THREADS * 2
};

GB_INLINE int gb_median_rank(const gb_parameters *p) {
    return (2 * p->reach_x + 1) * (2 * p->reach_y + 1) / 2;
}

/* From a float's bits to a number that sorts as the float does, and back. A NaN sorts to one end. */
GB_INLINE unsigned gb_float_to_key(unsigned bits) {
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

GB_INLINE unsigned gb_key_to_float(unsigned key) {
    return key >> 31 ? key ^ 1U << 31 : ~key;
}

#endif
