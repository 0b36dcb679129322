/* What the median's three methods share with their kernels. Each channel has its own median, of the stored
 * samples. */
#ifndef GB_FILTERS_MEDIAN_H
#define GB_FILTERS_MEDIAN_H

#include "plan/operation.h"

enum {
    GB_NETWORK_SIDE = 5, /* the largest window that is sorted outright */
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

GB_INLINE void gb_order(unsigned char *low, unsigned char *high) {
    const unsigned char a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

/* Of 3 or 5 values. */
GB_INLINE void gb_sort_few(unsigned char *v, int count) {
    gb_order(v, v + 1);
    if (count == 5) {
        gb_order(v + 3, v + 4);
        gb_order(v + 2, v + 4);
        gb_order(v + 2, v + 3);
        gb_order(v, v + 3);
    }
    gb_order(v, v + 2);
    if (count == 5) {
        gb_order(v + 1, v + 4);
        gb_order(v + 1, v + 3);
    }
    gb_order(v + 1, v + 2);
}

/* The least and the greatest of more than half of the values are not their median, so each round drops two
 * and takes in one. */
GB_INLINE unsigned char gb_median_of(unsigned char *v, int count) {
    const int last = count / 2 + 1;
    GB_UNROLL
    for (int first = 0; first < last - 1; first++) {
        GB_UNROLL
        for (int i = 1; i <= last; i++)
            if (i > first)
                gb_order(v + first, v + i);
        GB_UNROLL
        for (int i = 1; i < last; i++)
            if (i > first)
                gb_order(v + i, v + last);
        if (last + 1 + first < count)
            v[last] = v[last + 1 + first];
    }
    return v[last - 1];
}

/* ranks[i][j] is the ith least of the window's line j. Once sorted the other way too, a value with too many
 * known to be below or above it is out. The compiler drops the comparisons that only such values need. */
GB_INLINE unsigned char gb_median_of_square(unsigned char ranks[GB_NETWORK_SIDE][GB_NETWORK_SIDE], int side) {
    unsigned char candidates[13];
    int count = 0;
    GB_UNROLL
    for (int i = 0; i < side; i++) {
        gb_sort_few(ranks[i], side);
        GB_UNROLL
        for (int j = 0; j < side; j++)
            if (gb_max((i + 1) * (j + 1), (side - i) * (side - j)) <= (side * side + 1) / 2)
                candidates[count++] = ranks[i][j];
    }
    return gb_median_of(candidates, side == 3 ? 3 : 13);
}

#endif
