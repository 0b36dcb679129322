/* PNG's row filters. A row's bytes are stored as differences from a guess made of the pixel to the left,
 * the one above, and the one above that to the left. */
#ifndef GB_TOOL_FORMATS_PNG_FILTERS_H
#define GB_TOOL_FORMATS_PNG_FILTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GB_PNG_NONE,
    GB_PNG_SUB,
    GB_PNG_UP,
    GB_PNG_AVERAGE,
    GB_PNG_PAETH
};

/* Unfiltering reads this far past the ends of the rows that it is given. */
enum {
    GB_PNG_ROW_PADDING = 8
};

typedef struct gb_png_row_shape {
    size_t bytes, pixel_bytes;
} gb_png_row_shape;

/* Writes the type of the filter that suits the row, then the filtered bytes. `above` is NULL for the first
 * row. */
void gb_png_filter_row(uint8_t *filtered, const uint8_t *row, const uint8_t *above, gb_png_row_shape shape);

/* The inverse, with zeros as `above` for the first row. `row` is padded too. False for an unknown type. */
bool gb_png_unfilter_row(uint8_t *row, const uint8_t *filtered, const uint8_t *above, gb_png_row_shape shape);

#endif
