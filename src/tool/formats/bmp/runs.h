/* BMP's run-length coding, of 4 or 8 bits to a pixel. */
#ifndef GB_TOOL_FORMATS_BMP_RUNS_H
#define GB_TOOL_FORMATS_BMP_RUNS_H

#include "tool/formats/reader.h"

/* From the input's next bytes into a byte for each pixel, in the order of the file. Pixels that the file
 * skips stay as they are. `rows` becomes the number that are complete. */
bool gb_bmp_expand_runs(gb_reader *reader, int bits, unsigned char *indices, int *rows);

#endif
