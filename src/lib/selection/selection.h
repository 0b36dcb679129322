/* Where a filter applies, and how much it covers each pixel. */
#ifndef GB_LIB_SELECTION_SELECTION_H
#define GB_LIB_SELECTION_SELECTION_H

#include "lib/plan/plan.h"
#include "lib/plan/window.h"

typedef struct gb_rectangle {
    gb_span columns, rows;
} gb_rectangle;

/* A region or a polygon. */
typedef struct gb_shape {
    gb_rectangle box; /* of the pixels that it touches; not clipped */
    double scale;
    const gpublur_polygon *polygon; /* NULL for a region */
    bool crosses_seam; /* of a panorama. It is then there twice, and the second is moved by `shift` pixels */
    int shift;
} gb_shape;

typedef struct gb_selection {
    int width, height; /* of the image */
    gb_shape *shapes;
    int shape_count;
    gpublur_image mask; /* with its stride and max_value filled in; without pixels if there is none */
    double feather;
    int guard;
    bool ellipses, inverted;
} gb_selection;

/* The mask may be NULL. Close the selection even if this fails. */
bool gb_selection_open(gb_selection *selection, const gpublur_selection *given, const gpublur_image *mask,
                       int width, int height, gb_error *error);
void gb_selection_close(gb_selection *selection);

bool gb_region_touches(const gpublur_region *region, int width, int height);

/* The box around it, with its pad. */
gpublur_region gb_polygon_bounds(const gpublur_polygon *polygon);

/* Whether the selection may cover any part of the image, not only its shapes. */
static inline bool gb_selection_is_everywhere(const gb_selection *selection) {
    return selection->mask.pixels || selection->inverted;
}

/* Whether no patch reads a pixel that another changes, so that the output may be the input. */
bool gb_can_select_in_place(int kind, double feather);

/* From 0 to 1, for some pixels of row y. */
void gb_cover_row(float *coverage, const gb_selection *selection, gb_span columns, int y);

/* The same within an area, with only the shapes that can reach it. Those are copied to `room`. */
gb_selection gb_selection_near(const gb_selection *selection, gb_rectangle area, gb_shape *room);

gb_rectangle gb_grow_rectangle(gb_rectangle area, int by_x, int by_y, const gb_selection *within);

#endif
