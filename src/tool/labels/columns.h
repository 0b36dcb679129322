/* What the columns of a CSV file mean. */
#ifndef GB_TOOL_LABELS_COLUMNS_H
#define GB_TOOL_LABELS_COLUMNS_H

#include "tool/labels/file.h"

enum {
    GB_MAX_CELLS = 4096,
    GB_BOX_NUMBERS = 4,
    GB_CLASS_COLUMNS = 4,
    GB_NO_COLUMN = GB_MAX_CELLS /* beyond any row, so its cell is empty */
};

typedef struct gb_row {
    char *cells[GB_MAX_CELLS];
    size_t count;
} gb_row;

static inline const char *gb_cell(const gb_row *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

typedef enum gb_geometry {
    GB_CORNER_AND_SIZE,
    GB_CENTRE_AND_SIZE,
    GB_CORNERS,
    GB_POLYGON
} gb_geometry;

typedef struct gb_columns {
    size_t count;
    gb_geometry geometry;
    size_t numbers[GB_MAX_CELLS], number_count; /* which column has each coordinate */
    size_t file, frame, angle, score, classes[GB_CLASS_COLUMNS];
    gb_naming_kind naming; /* of the file's column */
    size_t size[2];
    bool size_may_be_box; /* and not the image's */
} gb_columns;

/* Whether the row names a whole set of coordinates. */
bool gb_is_header(const gb_row *row);

bool gb_read_header(gb_label_file *file, gb_columns *columns, const gb_row *row);

#endif
