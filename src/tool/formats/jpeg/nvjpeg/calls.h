/* The calls of nvJPEG that gpublur makes. tests/tool/formats/test_nvjpeg_abi.c checks all of this against
 * nvjpeg.h. */
#ifndef GB_TOOL_FORMATS_JPEG_NVJPEG_CALLS_H
#define GB_TOOL_FORMATS_JPEG_NVJPEG_CALLS_H

#include "lib/internal.h"

typedef struct nvjpegHandle *nv_library;
typedef struct nvjpegJpegStream *nv_file;
typedef struct nvjpegJpegDecoder *nv_decoder;
typedef struct nvjpegJpegState *nv_decoder_state;
typedef struct nvjpegDecodeParams *nv_decoder_settings;
typedef struct nvjpegBufferPinned *nv_pinned_buffer;
typedef struct nvjpegBufferDevice *nv_device_buffer;
typedef struct nvjpegEncoderState *nv_encoder_state;
typedef struct nvjpegEncoderParams *nv_encoder_settings;

/* Our name, nvjpeg.h's name, and the value. */
#define GB_NVJPEG_CONSTANTS(X)                                                                               \
    X(GB_NV_HUFFMAN_ON_CPU, NVJPEG_BACKEND_HYBRID, 1)                                                        \
    X(GB_NV_HUFFMAN_ON_GPU, NVJPEG_BACKEND_GPU_HYBRID, 2)                                                    \
    X(GB_NV_SMOOTH_CHROMA, NVJPEG_FLAGS_UPSAMPLING_WITH_INTERPOLATION, 32)                                   \
    X(GB_NV_TO_GREY, NVJPEG_OUTPUT_Y, 2)                                                                     \
    X(GB_NV_TO_RGB, NVJPEG_OUTPUT_RGBI, 5)                                                                   \
    X(GB_NV_FROM_RGB, NVJPEG_INPUT_RGBI, 5)                                                                  \
    X(GB_NV_UNKNOWN_SAMPLING, NVJPEG_CSS_UNKNOWN, -1)

enum {
    GB_NVJPEG_CONSTANTS(GB_DEFINE_CONSTANT)
};

#ifndef GB_NVJPEG_TYPES_GIVEN
typedef struct nv_image {
    unsigned char *channel[4];
    size_t pitch[4];
} nv_image;
typedef void nv_device_allocator, nv_pinned_allocator;
#endif

#define GB_NVJPEG_CALLS(X)                                                                                   \
    X(nvjpegCreateEx, unsigned, nv_device_allocator *, nv_pinned_allocator *, unsigned, nv_library *)        \
    X(nvjpegDestroy, nv_library)                                                                             \
    X(nvjpegJpegStreamCreate, nv_library, nv_file *)                                                         \
    X(nvjpegJpegStreamDestroy, nv_file)                                                                      \
    X(nvjpegJpegStreamParse, nv_library, const unsigned char *, size_t, int, int, nv_file)                   \
    X(nvjpegJpegStreamGetChromaSubsampling, nv_file, int *)                                                  \
    X(nvjpegDecoderCreate, nv_library, unsigned, nv_decoder *)                                               \
    X(nvjpegDecoderDestroy, nv_decoder)                                                                      \
    X(nvjpegDecoderJpegSupported, nv_decoder, nv_file, nv_decoder_settings, int *)                           \
    X(nvjpegDecoderStateCreate, nv_library, nv_decoder, nv_decoder_state *)                                  \
    X(nvjpegJpegStateDestroy, nv_decoder_state)                                                              \
    X(nvjpegDecodeParamsCreate, nv_library, nv_decoder_settings *)                                           \
    X(nvjpegDecodeParamsDestroy, nv_decoder_settings)                                                        \
    X(nvjpegDecodeParamsSetOutputFormat, nv_decoder_settings, unsigned)                                      \
    X(nvjpegBufferPinnedCreate, nv_library, nv_pinned_allocator *, nv_pinned_buffer *)                       \
    X(nvjpegBufferPinnedDestroy, nv_pinned_buffer)                                                           \
    X(nvjpegBufferDeviceCreate, nv_library, nv_device_allocator *, nv_device_buffer *)                       \
    X(nvjpegBufferDeviceDestroy, nv_device_buffer)                                                           \
    X(nvjpegStateAttachPinnedBuffer, nv_decoder_state, nv_pinned_buffer)                                     \
    X(nvjpegStateAttachDeviceBuffer, nv_decoder_state, nv_device_buffer)                                     \
    X(nvjpegDecodeJpeg, nv_library, nv_decoder, nv_decoder_state, nv_file, nv_image *, nv_decoder_settings,  \
      cu_stream)                                                                                             \
    X(nvjpegEncoderStateCreate, nv_library, nv_encoder_state *, cu_stream)                                   \
    X(nvjpegEncoderStateDestroy, nv_encoder_state)                                                           \
    X(nvjpegEncoderParamsCreate, nv_library, nv_encoder_settings *, cu_stream)                               \
    X(nvjpegEncoderParamsDestroy, nv_encoder_settings)                                                       \
    X(nvjpegEncoderParamsSetQuality, nv_encoder_settings, int, cu_stream)                                    \
    X(nvjpegEncoderParamsSetSamplingFactors, nv_encoder_settings, int, cu_stream)                            \
    X(nvjpegEncoderParamsCopyQuantizationTables, nv_encoder_settings, nv_file, cu_stream)                    \
    X(nvjpegEncodeImage, nv_library, nv_encoder_state, nv_encoder_settings, const nv_image *, unsigned, int, \
      int, cu_stream)                                                                                        \
    X(nvjpegEncodeYUV, nv_library, nv_encoder_state, nv_encoder_settings, const nv_image *, int, int, int,   \
      cu_stream)                                                                                             \
    X(nvjpegEncodeRetrieveBitstream, nv_library, nv_encoder_state, unsigned char *, size_t *, cu_stream)

/* Like the driver's, each gives 0 for success. */
typedef struct gb_nvjpeg_calls {
    GB_NVJPEG_CALLS(GB_DECLARE_CALL)
} gb_nvjpeg_calls;

#endif
