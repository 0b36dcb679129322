/* What the two box methods share: walking a row of column sums as if it were extended. */
#ifndef GB_LIB_BACKENDS_CPU_BOX_LINE_H
#define GB_LIB_BACKENDS_CPU_BOX_LINE_H

#include "lib/backends/cpu/tile.h"

/* A row of 4-byte values for some of the image's columns. */
typedef struct gb_box_line {
    const gb_box *box;
    const unsigned char *values;
    gb_span columns;
    int channels;
} gb_box_line;

/* The image's columns that a tile's running sums touch. */
gb_span gb_box_columns(const gb_box *box, gb_span outputs);

/* At most how many those are, for a tile of a given width. */
int gb_box_column_count(const gb_box *box, int tile_width);

int gb_box_tile_width(const gb_stage *stage);
int gb_box_start_rows(const gb_stage *stage);

/* The longest start of `positions` that is evenly spaced in memory, as entering pixels. */
gb_slide gb_box_line_piece(const gb_box_line *line, gb_span positions);

/* The longest start of `outputs` over which both ends of the window are. */
gb_slide gb_box_line_slide(const gb_box_line *line, gb_span outputs);

#endif
