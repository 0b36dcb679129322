/* libtiff, opened on first use. It brings six more libraries along, and loading those would double the time
 * that a small image of any other format takes. */
#ifndef GB_TOOL_FORMATS_TIFF_LIBRARY_H
#define GB_TOOL_FORMATS_TIFF_LIBRARY_H

#include <tiffio.h>

#include "base/error.h"

#define GB_TIFF_CALLS(X)                                                                                     \
    X(TIFFAccessTagMethods)                                                                                  \
    X(TIFFClientOpen)                                                                                        \
    X(TIFFClose)                                                                                             \
    X(TIFFComputeStrip)                                                                                      \
    X(TIFFComputeTile)                                                                                       \
    X(TIFFCurrentDirOffset)                                                                                  \
    X(TIFFGetField)                                                                                          \
    X(TIFFGetFieldDefaulted)                                                                                 \
    X(TIFFGetStrileByteCount)                                                                                \
    X(TIFFGetStrileOffset)                                                                                   \
    X(TIFFIsCODECConfigured)                                                                                 \
    X(TIFFIsTiled)                                                                                           \
    X(TIFFReadDirectory)                                                                                     \
    X(TIFFReadEncodedStrip)                                                                                  \
    X(TIFFReadEncodedTile)                                                                                   \
    X(TIFFReadRGBAStripExt)                                                                                  \
    X(TIFFReverseBits)                                                                                       \
    X(TIFFTileSize)                                                                                          \
    X(TIFFVStripSize)                                                                                        \
    X(TIFFSetErrorHandler)                                                                                   \
    X(TIFFSetErrorHandlerExt)                                                                                \
    X(TIFFSetField)                                                                                          \
    X(TIFFSetTagExtender)                                                                                    \
    X(TIFFSetWarningHandler)                                                                                 \
    X(TIFFSetWarningHandlerExt)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define GB_DECLARE_TIFF_CALL(name) __typeof__(name) *name;

typedef struct gb_tiff_calls {
    GB_TIFF_CALLS(GB_DECLARE_TIFF_CALL)
} gb_tiff_calls;

/* Valid once gb_tiff_library_open has succeeded. */
extern gb_tiff_calls gb_libtiff;

/* `set_up` runs once, before any thread goes on. */
bool gb_tiff_library_open(void (*set_up)(void), gb_error *error);

#endif
