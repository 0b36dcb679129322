#ifndef GB_LIB_API_PATCHES_H
#define GB_LIB_API_PATCHES_H

#include "lib/selection/patch.h"

/* The areas that gpublur_apply would read for a filter with a selection, which may overlap. `patches` has
 * room for one more than the regions and polygons. Returns their number; 0 also on failure. */
int gb_find_areas_read(gb_patch *patches, const gpublur_filter *filter, const gpublur_image *image,
                       gb_error *error);

#endif
