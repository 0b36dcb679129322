#ifndef GB_LIB_FILTERS_MEDIAN_MEDIAN_METHODS_H
#define GB_LIB_FILTERS_MEDIAN_MEDIAN_METHODS_H

#include "lib/filters/median/median.h"
#include "lib/filters/support.h"

/* For 8-bit squares of 3 and 5; for other 8-bit windows; and for 16-bit and float samples. */
extern const gb_cpu_method gb_median_by_network, gb_median_by_histogram, gb_median_by_ranks;

#endif
