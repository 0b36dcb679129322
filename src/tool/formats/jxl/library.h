/* The part of libjxl that is used, and what its reader and writer both need. */
#ifndef GB_TOOL_FORMATS_JXL_LIBRARY_H
#define GB_TOOL_FORMATS_JXL_LIBRARY_H

#include <jxl/decode.h>
#include <jxl/encode.h>

#include "os/pool.h"
#include "tool/io/optional.h"
#include "tool/metadata/picture.h"

#define GB_JXL_CALLS(X)                                                                                      \
    X(JxlDecoderCloseInput)                                                                                  \
    X(JxlDecoderCreate)                                                                                      \
    X(JxlDecoderDestroy)                                                                                     \
    X(JxlDecoderGetBasicInfo)                                                                                \
    X(JxlDecoderGetBoxType)                                                                                  \
    X(JxlDecoderGetColorAsEncodedProfile)                                                                    \
    X(JxlDecoderGetColorAsICCProfile)                                                                        \
    X(JxlDecoderGetExtraChannelInfo)                                                                         \
    X(JxlDecoderGetFrameHeader)                                                                              \
    X(JxlDecoderGetICCProfileSize)                                                                           \
    X(JxlDecoderProcessInput)                                                                                \
    X(JxlDecoderReleaseBoxBuffer)                                                                            \
    X(JxlDecoderReset)                                                                                       \
    X(JxlDecoderSetBoxBuffer)                                                                                \
    X(JxlDecoderSetDecompressBoxes)                                                                          \
    X(JxlDecoderSetImageOutBuffer)                                                                           \
    X(JxlDecoderSetImageOutCallback)                                                                         \
    X(JxlDecoderSetInput)                                                                                    \
    X(JxlDecoderSetParallelRunner)                                                                           \
    X(JxlDecoderSetPreferredColorProfile)                                                                    \
    X(JxlDecoderSetUnpremultiplyAlpha)                                                                       \
    X(JxlDecoderSubscribeEvents)                                                                             \
    X(JxlColorEncodingSetToLinearSRGB)                                                                       \
    X(JxlColorEncodingSetToSRGB)                                                                             \
    X(JxlEncoderAddBox)                                                                                      \
    X(JxlEncoderAddImageFrame)                                                                               \
    X(JxlEncoderCloseInput)                                                                                  \
    X(JxlEncoderCreate)                                                                                      \
    X(JxlEncoderDestroy)                                                                                     \
    X(JxlEncoderFrameSettingsCreate)                                                                         \
    X(JxlEncoderFrameSettingsSetOption)                                                                      \
    X(JxlEncoderInitBasicInfo)                                                                               \
    X(JxlEncoderInitFrameHeader)                                                                             \
    X(JxlEncoderProcessOutput)                                                                               \
    X(JxlEncoderSetBasicInfo)                                                                                \
    X(JxlEncoderSetColorEncoding)                                                                            \
    X(JxlEncoderSetFrameDistance)                                                                            \
    X(JxlEncoderSetFrameHeader)                                                                              \
    X(JxlEncoderSetFrameLossless)                                                                            \
    X(JxlEncoderSetICCProfile)                                                                               \
    X(JxlEncoderSetParallelRunner)                                                                           \
    X(JxlEncoderUseBoxes)

/* Valid once gb_libjxl_open has succeeded. */
extern struct gb_jxl_calls { GB_JXL_CALLS(GB_POINTER_TO) } gb_libjxl;

bool gb_libjxl_open(gb_error *error);

/* libjxl has no threads of its own: it is given gb_jxl_run, with one of these. */
typedef struct gb_jxl_threads {
    gb_pool *pool;
    int count;
} gb_jxl_threads;

bool gb_jxl_start_threads(gb_jxl_threads *threads, int count, gb_error *error);
void gb_jxl_stop_threads(gb_jxl_threads *threads);
JxlParallelRetCode gb_jxl_run(void *threads, void *job, JxlParallelRunInit begin, JxlParallelRunFunction run,
                              uint32_t first, uint32_t end);

static inline JxlPixelFormat gb_jxl_pixel_format(const gb_picture *picture) {
    static const JxlDataType types[] = {
        [GPUBLUR_U8] = JXL_TYPE_UINT8, [GPUBLUR_U16] = JXL_TYPE_UINT16, [GPUBLUR_F32] = JXL_TYPE_FLOAT};
    return (JxlPixelFormat){(uint32_t)picture->channels, types[picture->type], JXL_NATIVE_ENDIAN, 0};
}

#endif
