/* The part of libavif that is used. */
#ifndef GB_TOOL_FORMATS_AVIF_LIBRARY_H
#define GB_TOOL_FORMATS_AVIF_LIBRARY_H

#include <avif/avif.h>

#include "tool/io/optional.h"

#define GB_AVIF_CALLS(X)                                                                                     \
    X(avifCodecName)                                                                                         \
    X(avifDecoderCreate)                                                                                     \
    X(avifDecoderDestroy)                                                                                    \
    X(avifDecoderNextImage)                                                                                  \
    X(avifDecoderNthImageTiming)                                                                             \
    X(avifDecoderParse)                                                                                      \
    X(avifDecoderSetIOMemory)                                                                                \
    X(avifEncoderAddImage)                                                                                   \
    X(avifEncoderCreate)                                                                                     \
    X(avifEncoderDestroy)                                                                                    \
    X(avifEncoderFinish)                                                                                     \
    X(avifImageAllocatePlanes)                                                                               \
    X(avifImageCreate)                                                                                       \
    X(avifImageDestroy)                                                                                      \
    X(avifImageRGBToYUV)                                                                                     \
    X(avifImageSetMetadataExif)                                                                              \
    X(avifImageSetMetadataXMP)                                                                               \
    X(avifImageSetProfileICC)                                                                                \
    X(avifImageYUVToRGB)                                                                                     \
    X(avifRGBImageSetDefaults)                                                                               \
    X(avifRWDataFree)                                                                                        \
    X(avifResultToString)

/* Valid once gb_libavif_open has succeeded. */
extern struct gb_avif_calls { GB_AVIF_CALLS(GB_POINTER_TO) } gb_libavif;

bool gb_libavif_open(gb_error *error);

/* `doing` is "decode" or "encode". */
bool gb_avif_check(avifResult result, const char *doing, gb_error *error);

#endif
