/* What all shapes share in covering a row. */
#ifndef GB_LIB_SELECTION_COVERAGE_H
#define GB_LIB_SELECTION_COVERAGE_H

#include <math.h>

#include "lib/selection/selection.h"

/* A sum such as 0.1 + 9.9 is not to take one pixel more. */
#define GB_SLACK 1e-6

typedef struct gb_covered_row {
    float *coverage; /* of the first of the columns */
    gb_span columns;
    int y;
    double feather;
} gb_covered_row;

static inline double gb_distance_from_box(gb_rectangle box, int x, int y) {
    const double across = gb_max(gb_max(box.columns.first - x, x + 1 - box.columns.end), 0),
                 down = gb_max(gb_max(box.rows.first - y, y + 1 - box.rows.end), 0);
    return sqrt(across * across + down * down);
}

/* Raises a pixel's coverage to what it has at that distance from a shape. False if that is beyond the
 * feather. */
static inline bool gb_cover_at_distance(const gb_covered_row *row, int x, double distance) {
    if (distance > row->feather)
        return false;
    const double near = 1 - distance / (row->feather + 1);
    const float share = (float)(near * near * (3 - 2 * near));
    float *coverage = &row->coverage[x - row->columns.first];
    *coverage = share > *coverage ? share : *coverage;
    return true;
}

void gb_cover_with_polygon(const gb_covered_row *row, const gb_shape *shape);

#endif
