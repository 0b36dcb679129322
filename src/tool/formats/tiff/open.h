/* Opens a file for libtiff to read. Left alone, it would print its messages and call some damage a warning.
 */
#ifndef GB_TOOL_FORMATS_TIFF_OPEN_H
#define GB_TOOL_FORMATS_TIFF_OPEN_H

#include "tool/formats/tiff/library.h"

/* The first member of whatever gb_tiff_open is given, which libtiff passes to the callbacks. */
typedef struct gb_tiff_errors {
    gb_error *error;
    bool in_pixels;        /* from here on, a decoder's complaint means wrong pixels */
    bool jpeg_is_in_doubt; /* libjpeg has warned of something. libtiff passes on only its first warning */
    char message[200];     /* libtiff's latest error; it recovers from some */
} gb_tiff_errors;

typedef struct gb_tiff_callbacks {
    TIFFReadWriteProc read;
    TIFFSeekProc seek;
    TIFFSizeProc size;
} gb_tiff_callbacks;

/* NULL on failure. */
TIFF *gb_tiff_open(gb_tiff_errors *errors, gb_tiff_callbacks callbacks);

/* Whether a call succeeded, and nothing has gone wrong since errno was cleared. */
bool gb_tiff_check(gb_tiff_errors *errors, bool succeeded);

#endif
