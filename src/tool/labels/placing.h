/* From regions and masks as the user sees the picture to a selection of the pixels as they are stored. */
#ifndef GB_TOOL_LABELS_PLACING_H
#define GB_TOOL_LABELS_PLACING_H

#include "lib/internal.h"
#include "tool/labels/regions.h"

typedef struct gb_placing {
    const gb_picture *picture; /* as it is stored */
    int shift_x, shift_y;      /* the selection is for a plane that is smaller by these powers of two */
    int frame;                 /* or GB_STILL */
    bool redacts;
    bool keeps_units; /* JPEG to JPEG, where the coding units around the regions stay as they are */
} gb_placing;

/* It points into itself. */
typedef struct gb_placed {
    gpublur_selection selection;
    gpublur_region *regions;
    gpublur_polygon *polygons;
    gb_array points;
    gpublur_image mask_image;
    gb_mask mask;
} gb_placed;

/* For the masks that gb_place_regions would make; 0 if it makes none. */
size_t gb_placing_memory_needed(const gb_region_settings *settings, gb_placing placing);

/* For regions that have passed gb_check_regions. Free the result even if this fails. */
bool gb_place_regions(gb_placed *placed, const gb_region_settings *settings, gb_placing placing,
                      gb_error *error);
void gb_placed_free(gb_placed *placed);

#endif
