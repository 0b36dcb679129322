/* A JPEG as its coefficients, of which some can be replaced while the rest stay exactly as they are. An area
 * goes between coefficients and pixels as a small JPEG of its own, so libjpeg does all the arithmetic. */
#ifndef GB_TOOL_FORMATS_JPEG_BLOCKS_H
#define GB_TOOL_FORMATS_JPEG_BLOCKS_H

#include "lib/internal.h"
#include "tool/formats/jpeg/jpeg.h"

typedef struct gb_jpeg_blocks {
    gb_reader *reader; /* failures go to its input's error */
    struct jvirt_barray_control **arrays;
    gb_buffer storage;
} gb_jpeg_blocks;

size_t gb_jpeg_blocks_memory_needed(const gb_picture *picture);

/* Instead of reading rows. Free the storage even if this fails. */
bool gb_jpeg_blocks_read(gb_jpeg_blocks *blocks, gb_reader *reader);

/* An area begins and ends with coding units, or at the picture's edge. Its pixels are packed. */
bool gb_jpeg_blocks_decode(gb_jpeg_blocks *blocks, gb_rectangle area, unsigned char *pixels);

/* Of a coding unit, in the area's own pixels. */
typedef bool gb_unit_test(gb_rectangle unit, const void *argument);

bool gb_jpeg_blocks_replace(gb_jpeg_blocks *blocks, gb_rectangle area, const unsigned char *pixels,
                            gb_unit_test *is_replaced, const void *argument);

bool gb_jpeg_blocks_write(gb_jpeg_blocks *blocks, gb_writer *writer);

#endif
