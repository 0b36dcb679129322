/* A libnvjpeg for the fake driver, whose device memory is the host's. It codes with libjpeg, so it checks how
 * the calls are used and what happens when they fail, and says nothing about the real library's pixels.
 *
 *   FAKE_NVJPEG_FAIL=N   every call that can fail does, from the Nth on */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "tool/formats/jpeg/nvjpeg/calls.h"

#define EXPORT_CALL(name, ...) __attribute__((visibility("default"))) cu_result name(__VA_ARGS__);
GB_NVJPEG_CALLS(EXPORT_CALL)

enum {
    EXECUTION_FAILED = 6
};

struct nvjpegJpegStream {
    struct jpeg_decompress_struct info;
    struct jpeg_error_mgr errors;
};

struct nvjpegEncoderParams {
    nv_file file; /* its tables, unless there is a quality */
    int quality, sampling;
};

struct nvjpegEncoderState {
    unsigned char *data;
    unsigned long size;
};

static cu_result outcome(void) {
    static atomic_long calls;
    const char *first = getenv("FAKE_NVJPEG_FAIL");
    return first && ++calls >= strtol(first, NULL, 10) ? EXECUTION_FAILED : 0;
}

static cu_result create(void *handle, size_t size) {
    const cu_result result = outcome();
    *(void **)handle = result ? NULL : calloc(1, size);
    return result;
}

#define DESTROYS(name, type)                                                                                 \
    cu_result name(type object) {                                                                            \
        free(object);                                                                                        \
        return 0;                                                                                            \
    }

DESTROYS(nvjpegDestroy, nv_library)
DESTROYS(nvjpegDecoderDestroy, nv_decoder)
DESTROYS(nvjpegJpegStateDestroy, nv_decoder_state)
DESTROYS(nvjpegDecodeParamsDestroy, nv_decoder_settings)
DESTROYS(nvjpegBufferPinnedDestroy, nv_pinned_buffer)
DESTROYS(nvjpegBufferDeviceDestroy, nv_device_buffer)
DESTROYS(nvjpegEncoderParamsDestroy, nv_encoder_settings)

cu_result nvjpegCreateEx(unsigned backend, void *device, void *pinned, unsigned flags, nv_library *library) {
    enum {
        INVALID_PARAMETER = 2
    };
    /* As versions before 12.1 do. */
    if (getenv("FAKE_NVJPEG_OLD") && flags & GB_NV_SMOOTH_CHROMA)
        return INVALID_PARAMETER;
    return create(library, 1);
}

cu_result nvjpegDecoderCreate(nv_library library, unsigned backend, nv_decoder *decoder) {
    return create(decoder, 1);
}

cu_result nvjpegDecoderStateCreate(nv_library library, nv_decoder decoder, nv_decoder_state *state) {
    return create(state, 1);
}

cu_result nvjpegDecodeParamsCreate(nv_library library, nv_decoder_settings *settings) {
    return create(settings, 1);
}

cu_result nvjpegBufferPinnedCreate(nv_library library, void *allocator, nv_pinned_buffer *buffer) {
    return create(buffer, 1);
}

cu_result nvjpegBufferDeviceCreate(nv_library library, void *allocator, nv_device_buffer *buffer) {
    return create(buffer, 1);
}

cu_result nvjpegStateAttachPinnedBuffer(nv_decoder_state state, nv_pinned_buffer buffer) {
    return outcome();
}

cu_result nvjpegStateAttachDeviceBuffer(nv_decoder_state state, nv_device_buffer buffer) {
    return outcome();
}

cu_result nvjpegDecodeParamsSetOutputFormat(nv_decoder_settings settings, unsigned format) {
    return outcome();
}

cu_result nvjpegJpegStreamCreate(nv_library library, nv_file *file) {
    return create(file, sizeof **file);
}

cu_result nvjpegJpegStreamDestroy(nv_file file) {
    jpeg_destroy_decompress(&file->info);
    free(file);
    return 0;
}

/* A damaged file ends the process here, so the tests see that none gets this far. */
cu_result nvjpegJpegStreamParse(nv_library library, const unsigned char *data, size_t size, int metadata,
                                int stream, nv_file file) {
    jpeg_destroy_decompress(&file->info);
    file->info.err = jpeg_std_error(&file->errors);
    jpeg_create_decompress(&file->info);
    jpeg_mem_src(&file->info, data, size);
    jpeg_read_header(&file->info, TRUE);
    return outcome();
}

/* In a numbering of its own: the factors of the first component. */
cu_result nvjpegJpegStreamGetChromaSubsampling(nv_file file, int *sampling) {
    *sampling = file->info.comp_info[0].h_samp_factor << 4 | file->info.comp_info[0].v_samp_factor;
    return outcome();
}

cu_result nvjpegDecoderJpegSupported(nv_decoder decoder, nv_file file, nv_decoder_settings settings,
                                     int *objection) {
    *objection = file->info.arith_code;
    return outcome();
}

cu_result nvjpegDecodeJpeg(nv_library library, nv_decoder decoder, nv_decoder_state state, nv_file file,
                           nv_image *image, nv_decoder_settings settings, cu_stream stream) {
    if (outcome())
        return EXECUTION_FAILED;
    jpeg_start_decompress(&file->info);
    for (size_t y = 0; y < file->info.output_height; y++)
        jpeg_read_scanlines(&file->info, &(JSAMPROW){image->channel[0] + y * image->pitch[0]}, 1);
    return 0;
}

cu_result nvjpegEncoderStateCreate(nv_library library, nv_encoder_state *state, cu_stream stream) {
    return create(state, sizeof **state);
}

cu_result nvjpegEncoderStateDestroy(nv_encoder_state state) {
    free(state->data);
    free(state);
    return 0;
}

cu_result nvjpegEncoderParamsCreate(nv_library library, nv_encoder_settings *settings, cu_stream stream) {
    return create(settings, sizeof **settings);
}

cu_result nvjpegEncoderParamsSetQuality(nv_encoder_settings settings, int quality, cu_stream stream) {
    settings->quality = quality;
    return outcome();
}

cu_result nvjpegEncoderParamsSetSamplingFactors(nv_encoder_settings settings, int sampling,
                                                cu_stream stream) {
    settings->sampling = sampling;
    return outcome();
}

cu_result nvjpegEncoderParamsCopyQuantizationTables(nv_encoder_settings settings, nv_file file,
                                                    cu_stream stream) {
    settings->file = file;
    settings->quality = 0;
    return outcome();
}

static cu_result encode(nv_encoder_state state, nv_encoder_settings settings, const nv_image *image,
                        int channels, int width, int height) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct info = {.err = jpeg_std_error(&errors)};
    free(state->data);
    *state = (struct nvjpegEncoderState){0};
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &state->data, &state->size);
    info.image_width = (JDIMENSION)width;
    info.image_height = (JDIMENSION)height;
    info.input_components = channels;
    info.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, settings->quality, TRUE);
    for (int table = 0; !settings->quality && table < (channels == 1 ? 1 : 2); table++)
        *info.quant_tbl_ptrs[table] = *settings->file->info.quant_tbl_ptrs[table];
    info.comp_info[0].h_samp_factor = settings->sampling >> 4;
    info.comp_info[0].v_samp_factor = settings->sampling & 15;
    jpeg_start_compress(&info, TRUE);
    for (size_t y = 0; y < (size_t)height; y++)
        jpeg_write_scanlines(&info, &(JSAMPROW){image->channel[0] + y * image->pitch[0]}, 1);
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    return outcome();
}

cu_result nvjpegEncodeImage(nv_library library, nv_encoder_state state, nv_encoder_settings settings,
                            const nv_image *image, unsigned format, int width, int height, cu_stream stream) {
    return encode(state, settings, image, 3, width, height);
}

cu_result nvjpegEncodeYUV(nv_library library, nv_encoder_state state, nv_encoder_settings settings,
                          const nv_image *image, int sampling, int width, int height, cu_stream stream) {
    return encode(state, settings, image, 1, width, height);
}

cu_result nvjpegEncodeRetrieveBitstream(nv_library library, nv_encoder_state state, unsigned char *data,
                                        size_t *size, cu_stream stream) {
    if (data)
        memcpy(data, state->data, *size);
    *size = state->size;
    return outcome();
}
