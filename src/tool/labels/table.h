/* The boxes of a CSV file. */
#ifndef GB_TOOL_LABELS_TABLE_H
#define GB_TOOL_LABELS_TABLE_H

#include "tool/io/input.h"

typedef struct gb_box_row {
    gpublur_region region;
    char *file; /* NULL if the table has no such column */
    long long line;
    uint64_t identity; /* of the input that it is for, once that is known */
} gb_box_row;

typedef struct gb_box_table {
    gb_box_row *rows;
    size_t count, capacity;
    bool has_files;
} gb_box_table;

/* Into a table that is all zeros. Failures go to input->error, with their line. Free the table even then. */
bool gb_box_table_read(gb_box_table *table, gb_input *input);
void gb_box_table_free(gb_box_table *table);

#endif
