/* The patches of an image that hold all that a selection covers, and what a filter has to see around them. */
#ifndef GB_LIB_SELECTION_PATCH_H
#define GB_LIB_SELECTION_PATCH_H

#include "lib/selection/selection.h"

typedef struct gb_patch {
    gb_rectangle area;
    double scale; /* the largest of its shapes' */
} gb_patch;

static inline double gb_pixels_in(gb_rectangle area) {
    return (double)gb_span_size(area.columns) * gb_span_size(area.rows);
}

/* Fills in at most one patch for each shape, or one if there are none, and returns their number. */
int gb_find_patches(gb_patch *patches, const gb_selection *selection);

/* Joins the patches that overlap or touch, until none do. Returns how many are left. */
int gb_join_patches(gb_patch *patches, int count);

/* A filter that sees a patch's surroundings gives the same whether patches are apart or not. If those
 * surroundings overlap many times over, this makes the patches one. Returns their number. */
int gb_join_crowded_patches(gb_patch *patches, int count, const gb_request *request,
                            const gb_selection *selection);

/* The part of the image on which the request's filter makes the same patch as on the whole. */
gb_rectangle gb_patch_surroundings(gb_rectangle area, const gb_request *request,
                                   const gb_selection *selection);

/* The same for the filter's stages, which for a mean can be much less. */
typedef struct gb_support {
    gb_rectangle area;
    int edge_x, edge_y;
} gb_support;

gb_support gb_patch_support(gb_rectangle area, const gb_request *request, const gb_selection *selection);

#endif
