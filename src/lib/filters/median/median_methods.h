#ifndef GB_LIB_FILTERS_MEDIAN_MEDIAN_METHODS_H
#define GB_LIB_FILTERS_MEDIAN_MEDIAN_METHODS_H

#include "lib/filters/median/median.h"
#include "lib/filters/support.h"

/* For squares of 3 and 5, of 8 and of 16 bits. */
extern const gb_cpu_method gb_median_by_network, gb_median_by_wide_network;

/* For other 8-bit windows; for 16-bit windows of up to GB_MOST_COUNTED samples; and for all the rest. */
extern const gb_cpu_method gb_median_by_histogram, gb_median_by_counting, gb_median_by_ranks;

enum {
    GB_MOST_COUNTED = 121
};

#endif
