/* The region in a row of a CSV file. */
#ifndef GB_TOOL_LABELS_ROWS_H
#define GB_TOOL_LABELS_ROWS_H

#include "tool/labels/columns.h"

/* What a file has shown of one mark, the point or the comma. */
typedef struct gb_mark {
    bool is_decimal;
    uint32_t unclear_line; /* the first on which it could as well group thousands */
    gb_error unclear;
} gb_mark;

typedef struct gb_rows_read {
    gb_label_file *file;
    gb_columns columns;
    char separator;
    gb_mark point, comma;
    bool has_subject;
    double widest_angle;
    bool has_fractional_angle;
} gb_rows_read;

bool gb_read_row(gb_rows_read *read, const gb_row *row);

/* Judges what only the whole file can show. */
bool gb_end_rows(gb_rows_read *read);

#endif
