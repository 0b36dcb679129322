/* The part of giflib that is used, and what GIF's reader and writer both know. */
#ifndef GB_TOOL_FORMATS_GIF_LIBRARY_H
#define GB_TOOL_FORMATS_GIF_LIBRARY_H

#include <gif_lib.h>

#include "tool/io/optional.h"

#define GB_GIF_CALLS(X)                                                                                      \
    X(DGifCloseFile)                                                                                         \
    X(DGifExtensionToGCB)                                                                                    \
    X(DGifGetCode)                                                                                           \
    X(DGifGetCodeNext)                                                                                       \
    X(DGifGetExtension)                                                                                      \
    X(DGifGetExtensionNext)                                                                                  \
    X(DGifGetImageHeader)                                                                                    \
    X(DGifGetLine)                                                                                           \
    X(DGifGetRecordType)                                                                                     \
    X(DGifOpen)                                                                                              \
    X(EGifCloseFile)                                                                                         \
    X(EGifGCBToExtension)                                                                                    \
    X(EGifOpen)                                                                                              \
    X(EGifPutExtension)                                                                                      \
    X(EGifPutImageDesc)                                                                                      \
    X(EGifPutLine)                                                                                           \
    X(EGifPutScreenDesc)                                                                                     \
    X(EGifSetGifVersion)                                                                                     \
    X(GifErrorString)

/* Valid once gb_giflib_open has succeeded. */
extern struct gb_gif_calls { GB_GIF_CALLS(GB_POINTER_TO) } gb_giflib;

bool gb_giflib_open(gb_error *error);

/* The names of application extensions. XMP is not cut into blocks: a trailer of falling lengths leads any
 * reader that takes it for blocks to its end. */
#define GB_GIF_LOOPS "NETSCAPE2.0"
#define GB_GIF_XMP "XMP DataXMP"
#define GB_GIF_PROFILE "ICCRGBG1012"
enum {
    GB_GIF_NAME_BYTES = 11,
    GB_GIF_XMP_TRAILER = 258
};

#endif
