/* The mean over a disc. table[d] is half its width at distance d from the middle row, and values[0] turns its
 * sum into the mean. */
#ifndef GB_LIB_FILTERS_LENS_LENS_H
#define GB_LIB_FILTERS_LENS_LENS_H

#include "lib/filters/support.h"

/* In float, for any samples. */
extern const gb_cpu_method gb_lens_outwards;

/* In integers. The first puts each working value on the grid of gb_box_steps(value, values[0]), and makes the
 * sum of those before it in its row, which may wrap around. The second takes a difference for each row of the
 * disc. */
extern const gb_cpu_method gb_lens_prefixes, gb_lens_spans;

#endif
