#include "tool/formats/jpeg/nvjpeg/codec.h"

#include <stdlib.h>

#include "base/buffer.h"

/* The second takes more kinds of file. The H100's hardware decoder is left out: given one file at a time, it
 * had a third of the rate of the first. */
static const unsigned BACKENDS[] = {GB_NV_HUFFMAN_ON_GPU, GB_NV_HUFFMAN_ON_CPU};

typedef struct decoder {
    nv_decoder handle;
    nv_decoder_state state;
    nv_pinned_buffer pinned;
    nv_device_buffer on_device;
    bool ready;
} decoder;

struct gb_nvjpeg {
    const gb_nvjpeg_calls *nv;
    nv_library library;
    gb_device device; /* a copy of the library's, for this thread's errors */
    gb_error error;
    cu_stream stream;
    nv_file file;
    int sampling;
    nv_decoder_settings decoding;
    decoder decoders[GB_COUNT(BACKENDS)];
    nv_encoder_settings encoding;
    nv_encoder_state encoder;
    gb_device_buffer pixels[2];
    gb_buffer encoded;
};

static bool create_decoder(gb_nvjpeg *codec, decoder *d, unsigned backend) {
    const gb_nvjpeg_calls *nv = codec->nv;
    return !(nv->nvjpegDecoderCreate(codec->library, backend, &d->handle) ||
             nv->nvjpegDecoderStateCreate(codec->library, d->handle, &d->state) ||
             nv->nvjpegBufferPinnedCreate(codec->library, NULL, &d->pinned) ||
             nv->nvjpegBufferDeviceCreate(codec->library, NULL, &d->on_device) ||
             nv->nvjpegStateAttachPinnedBuffer(d->state, d->pinned) ||
             nv->nvjpegStateAttachDeviceBuffer(d->state, d->on_device));
}

static bool create_objects(gb_nvjpeg *codec) {
    const gb_nvjpeg_calls *nv = codec->nv;
    for (size_t i = 0; i < GB_COUNT(BACKENDS); i++)
        codec->decoders[i].ready = create_decoder(codec, &codec->decoders[i], BACKENDS[i]);
    /* An ordinary stream would wait for the default one, where every thread's filter runs. */
    return !(codec->device.cu.cuStreamCreate(&codec->stream, GB_CU_INDEPENDENT_STREAM) ||
             nv->nvjpegJpegStreamCreate(codec->library, &codec->file) ||
             nv->nvjpegDecodeParamsCreate(codec->library, &codec->decoding) ||
             nv->nvjpegEncoderStateCreate(codec->library, &codec->encoder, codec->stream) ||
             nv->nvjpegEncoderParamsCreate(codec->library, &codec->encoding, codec->stream));
}

gb_nvjpeg *gb_nvjpeg_create(const gb_nvjpeg_library *library) {
    gb_nvjpeg *codec = calloc(1, sizeof *codec);
    if (!codec)
        return NULL;
    *codec = (gb_nvjpeg){.nv = &library->nv, .library = library->handle, .device = library->device};
    bool created = gb_device_enter(&codec->device, &codec->error);
    if (created) {
        created = create_objects(codec);
        gb_device_leave(&codec->device);
    }
    if (created)
        return codec;
    gb_nvjpeg_destroy(codec);
    return NULL;
}

#define DESTROY(call, object) ((object) ? (void)(call)(object) : (void)0)

static void destroy_objects(gb_nvjpeg *codec) {
    const gb_nvjpeg_calls *nv = codec->nv;
    for (decoder *d = codec->decoders; d < codec->decoders + GB_COUNT(BACKENDS); d++) {
        DESTROY(nv->nvjpegJpegStateDestroy, d->state);
        DESTROY(nv->nvjpegBufferPinnedDestroy, d->pinned);
        DESTROY(nv->nvjpegBufferDeviceDestroy, d->on_device);
        DESTROY(nv->nvjpegDecoderDestroy, d->handle);
    }
    DESTROY(nv->nvjpegEncoderParamsDestroy, codec->encoding);
    DESTROY(nv->nvjpegEncoderStateDestroy, codec->encoder);
    DESTROY(nv->nvjpegDecodeParamsDestroy, codec->decoding);
    DESTROY(nv->nvjpegJpegStreamDestroy, codec->file);
    DESTROY(codec->device.cu.cuStreamDestroy_v2, codec->stream);
    gb_device_free(&codec->device, &codec->pixels[0]);
    gb_device_free(&codec->device, &codec->pixels[1]);
}

void gb_nvjpeg_destroy(gb_nvjpeg *codec) {
    if (!codec)
        return;
    if (gb_device_enter(&codec->device, &codec->error)) {
        destroy_objects(codec);
        gb_device_leave(&codec->device);
    }
    gb_buffer_free(&codec->encoded);
    free(codec);
}

static bool place_image(gb_nvjpeg *codec, gpublur_image *image, gb_device_buffer *buffer) {
    gb_window window;
    if (!gb_device_reserve_rows(&codec->device, buffer, (size_t)image->width * image->channels,
                                (gb_span){0, (int)image->height}, &window))
        return false;
    image->pixels = window.data;
    image->stride = (size_t)window.stride;
    image->memory = GPUBLUR_MEMORY_CUDA;
    return true;
}

static bool has_finished(gb_nvjpeg *codec) {
    return codec->device.cu.cuStreamSynchronize(codec->stream) == GB_CU_SUCCESS;
}

static bool parse(gb_nvjpeg *codec, gb_bytes file, bool grey) {
    const gb_nvjpeg_calls *nv = codec->nv;
    return !(nv->nvjpegJpegStreamParse(codec->library, file.data, file.size, false, false, codec->file) ||
             nv->nvjpegJpegStreamGetChromaSubsampling(codec->file, &codec->sampling) ||
             nv->nvjpegDecodeParamsSetOutputFormat(codec->decoding, grey ? GB_NV_TO_GREY : GB_NV_TO_RGB)) &&
           codec->sampling != GB_NV_UNKNOWN_SAMPLING;
}

static bool decode(gb_nvjpeg *codec, const gpublur_image *image) {
    const gb_nvjpeg_calls *nv = codec->nv;
    nv_image target = {{image->pixels}, {image->stride}};
    for (const decoder *d = codec->decoders; d < codec->decoders + GB_COUNT(BACKENDS); d++) {
        int objection = true;
        if (!d->ready ||
            nv->nvjpegDecoderJpegSupported(d->handle, codec->file, codec->decoding, &objection) || objection)
            continue;
        const cu_result result = nv->nvjpegDecodeJpeg(codec->library, d->handle, d->state, codec->file,
                                                      &target, codec->decoding, codec->stream);
        if (has_finished(codec) && result == 0)
            return true;
    }
    return false;
}

bool gb_nvjpeg_decode(gb_nvjpeg *codec, gb_bytes file, gpublur_image *decoded, gpublur_image *spare) {
    if (!gb_device_enter(&codec->device, &codec->error))
        return false;
    *spare = *decoded;
    const bool done = parse(codec, file, decoded->channels == 1) &&
                      place_image(codec, decoded, &codec->pixels[0]) &&
                      place_image(codec, spare, &codec->pixels[1]) && decode(codec, decoded);
    gb_device_leave(&codec->device);
    return done;
}

static bool queue_encoding(gb_nvjpeg *codec, const gpublur_image *image, int quality) {
    const gb_nvjpeg_calls *nv = codec->nv;
    const nv_image source = {{image->pixels}, {image->stride}};
    const int width = (int)image->width, height = (int)image->height;
    if (nv->nvjpegEncoderParamsSetSamplingFactors(codec->encoding, codec->sampling, codec->stream) ||
        (quality
             ? nv->nvjpegEncoderParamsSetQuality(codec->encoding, quality, codec->stream)
             : nv->nvjpegEncoderParamsCopyQuantizationTables(codec->encoding, codec->file, codec->stream)))
        return false;
    if (image->channels == 1)
        return !nv->nvjpegEncodeYUV(codec->library, codec->encoder, codec->encoding, &source, codec->sampling,
                                    width, height, codec->stream);
    return !nv->nvjpegEncodeImage(codec->library, codec->encoder, codec->encoding, &source, GB_NV_FROM_RGB,
                                  width, height, codec->stream);
}

/* With no place for them, only the size. */
static bool retrieve(gb_nvjpeg *codec, unsigned char *bytes, size_t *size) {
    const cu_result result =
        codec->nv->nvjpegEncodeRetrieveBitstream(codec->library, codec->encoder, bytes, size, codec->stream);
    return has_finished(codec) && result == 0;
}

gb_bytes gb_nvjpeg_encode(gb_nvjpeg *codec, const gpublur_image *image, int quality) {
    if (!gb_device_enter(&codec->device, &codec->error))
        return (gb_bytes){0};
    size_t size = 0;
    const bool queued = queue_encoding(codec, image, quality);
    const bool done = has_finished(codec) && queued && retrieve(codec, NULL, &size) &&
                      gb_buffer_reserve(&codec->encoded, size, &codec->error) &&
                      retrieve(codec, codec->encoded.data, &size);
    gb_device_leave(&codec->device);
    return done ? (gb_bytes){codec->encoded.data, size} : (gb_bytes){0};
}
