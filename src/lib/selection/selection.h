/* Where a filter applies: how much it covers each pixel, and which patches of the image hold all of that. */
#ifndef GB_LIB_SELECTION_SELECTION_H
#define GB_LIB_SELECTION_SELECTION_H

#include "lib/plan/plan.h"
#include "lib/plan/window.h"

typedef struct gb_selection {
    int width, height; /* of the image */
    const gpublur_region *regions;
    int region_count;
    gpublur_image mask; /* with its stride and max_value filled in; without pixels if there is none */
    double feather;
    int guard;
    bool ellipses, inverted;
} gb_selection;

typedef struct gb_rectangle {
    gb_span columns, rows;
} gb_rectangle;

typedef struct gb_patch {
    gb_rectangle area;
    double scale; /* the largest of its regions' */
} gb_patch;

/* All but the mask. */
gb_selection gb_selection_of(const gpublur_selection *given, int width, int height);

bool gb_region_touches(const gpublur_region *region, int width, int height);

/* Whether the selection may cover any part of the image, not only its regions. */
static inline bool gb_selection_is_everywhere(const gb_selection *selection) {
    return selection->mask.pixels || selection->inverted;
}

/* From 0 to 1, for some pixels of row y. */
void gb_cover_row(float *coverage, const gb_selection *selection, gb_span columns, int y);

/* The same within an area, with only the regions that can reach it. Those are copied to `room`. */
gb_selection gb_selection_near(const gb_selection *selection, gb_rectangle area, gpublur_region *room);

/* Fills in at most one patch for each region, or one if there are none, and returns their number. */
int gb_find_patches(gb_patch *patches, const gb_selection *selection);

/* Joins the patches that overlap or touch, until none do. Returns how many are left. */
int gb_join_patches(gb_patch *patches, int count);

gb_rectangle gb_grow_rectangle(gb_rectangle area, int by_x, int by_y, const gb_selection *within);

/* What the request's filter has to see of the image, to make a patch. */
gb_rectangle gb_patch_support(gb_rectangle area, const gb_request *request, const gb_selection *selection);

#endif
