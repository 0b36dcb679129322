/* The image data of a plain PNG: 8 or 16 bits, no palette, no tRNS and no interlacing. ISA-L inflates it
 * and png_unfilter.c unfilters it, several times faster than libpng, with every checksum still verified. */
#ifndef GB_TOOL_FORMATS_PNG_FAST_READ_H
#define GB_TOOL_FORMATS_PNG_FAST_READ_H

#include "tool/formats/png/chunks.h"

typedef struct gb_png_fast gb_png_fast;

/* The input stands at the content of the first IDAT chunk. NULL on failure. */
gb_png_fast *gb_png_fast_open(gb_png_chunk first);
bool gb_png_fast_read_rows(gb_png_fast *png, unsigned char *rows, int count);

/* Checks the end of the image data, and of its last chunk. */
bool gb_png_fast_finish(gb_png_fast *png);
void gb_png_fast_close(gb_png_fast *png);

#endif
