/* The part of libtiff that is used. */
#ifndef GB_TOOL_FORMATS_TIFF_LIBRARY_H
#define GB_TOOL_FORMATS_TIFF_LIBRARY_H

#include <tiffio.h>

#include "tool/io/optional.h"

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
    X(TIFFReadRGBATileExt)                                                                                   \
    X(TIFFReverseBits)                                                                                       \
    X(TIFFTileSize)                                                                                          \
    X(TIFFVStripSize)                                                                                        \
    X(TIFFSetErrorHandler)                                                                                   \
    X(TIFFSetErrorHandlerExt)                                                                                \
    X(TIFFSetField)                                                                                          \
    X(TIFFSetTagExtender)                                                                                    \
    X(TIFFSetWarningHandler)                                                                                 \
    X(TIFFSetWarningHandlerExt)

/* Valid once gb_tiff_open has been called. */
extern struct gb_tiff_calls { GB_TIFF_CALLS(GB_POINTER_TO) } gb_libtiff;

#endif
