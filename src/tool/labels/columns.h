/* What the cells of a CSV file mean. */
#ifndef GB_TOOL_LABELS_COLUMNS_H
#define GB_TOOL_LABELS_COLUMNS_H

#include "tool/labels/table.h"

enum {
    GB_BOX_NUMBERS = 4
};

typedef struct gb_columns {
    size_t count;
    size_t numbers[GB_BOX_NUMBERS]; /* which column has each */
    bool are_corners;               /* x1, y1, x2, y2, not x, y, w, h */
    bool has_file;
    size_t file;
    bool decimal_commas; /* a comma does not separate cells, so it may be a decimal point */
} gb_columns;

/* The messages lack the line. */
bool gb_columns_from_header(gb_columns *columns, char *const *cells, size_t count, gb_error *error);
bool gb_region_from_cells(gpublur_region *region, const gb_columns *columns, char *const *cells, size_t count,
                          gb_error *error);

#endif
