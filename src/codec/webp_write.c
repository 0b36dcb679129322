/* Writes WebP through libwebp, which takes whole frames and gives a whole file. Every frame of an animation
 * covers the canvas: a blur spreads any change, so there is little to gain from differences. */
#include <string.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "codec/writer.h"
#include "metadata/exif.h"

/* Of libwebp's 0 to 6. On smooth pictures its default of 4 takes twice as long, for a few percent. */
enum {
    LOSSY_EFFORT = 2
};

typedef struct webp_file {
    WebPMux *mux;
    WebPPicture frame;
} webp_file;

/* With arguments that are right, libwebp's muxer fails only for lack of memory. */
static bool check(gb_writer *writer, WebPMuxError result) {
    return result == WEBP_MUX_OK || gb_fail_memory(writer->output->error);
}

static bool add_chunk(gb_writer *writer, const char *name, gb_bytes content) {
    WebPMux *mux = ((webp_file *)writer->state)->mux;
    return content.size == 0 ||
           check(writer, WebPMuxSetChunk(mux, name, &(WebPData){content.data, content.size}, true));
}

static bool begin_file(gb_writer *writer, webp_file *file) {
    const gb_picture *picture = &writer->picture;
    const WebPMuxAnimParams animation = {picture->webp.background, picture->webp.loops};
    file->mux = WebPMuxNew();
    if (!file->mux)
        return gb_fail_memory(writer->output->error);
    return gb_exif_write(&writer->exif, picture, (gb_exif_needs){.resolution = true},
                         writer->output->error) &&
           add_chunk(writer, "EXIF", (gb_bytes){writer->exif.data, writer->exif.size}) &&
           add_chunk(writer, "ICCP", picture->colour.profile) &&
           (!picture->webp.animated || check(writer, WebPMuxSetAnimationParams(file->mux, &animation)));
}

/* A quality of 100 asks for it, as in ImageMagick. */
static bool is_lossless(const gb_writer *writer) {
    return writer->picture.webp.lossless || writer->settings.quality == 100;
}

static bool open_frame(gb_writer *writer) {
    enum {
        LOSSY_BYTES_PER_PIXEL = 8,
        LOSSLESS_BYTES_PER_PIXEL = 32
    };
    const gb_picture *picture = &writer->picture;
    if (picture->width > WEBP_MAX_DIMENSION || picture->height > WEBP_MAX_DIMENSION)
        return gb_fail_file(writer->output->error, "WebP holds at most %d pixels a side; write PNG instead",
                            WEBP_MAX_DIMENSION);
    writer->band_rows = gb_band_rows(picture, 1);
    writer->memory_needed = (size_t)picture->width * (size_t)picture->height *
                            (is_lossless(writer) ? LOSSLESS_BYTES_PER_PIXEL : LOSSY_BYTES_PER_PIXEL);
    webp_file *file = gb_allocate_once(&writer->state, sizeof *file, writer->output->error);
    return file && (file->mux || begin_file(writer, file));
}

/* To libwebp's words, which have alpha at the top and blue at the bottom. */
static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    const size_t width = (size_t)writer->picture.width, channels = (size_t)writer->picture.channels;
    band->encoded.size = width * (size_t)band->count * sizeof(uint32_t);
    if (!gb_buffer_reserve(&band->storage, band->encoded.size, error))
        return false;
    band->encoded.data = band->storage.data;
    uint32_t *out = (uint32_t *)band->storage.data;
    for (size_t y = 0; y < (size_t)band->count; y++) {
        const unsigned char *in = band->rows + y * band->stride;
        for (size_t x = 0; x < width; x++, in += channels)
            *out++ = (uint32_t)(channels == 4 ? in[3] : UINT8_MAX) << 24 |
                     (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]);
    }
    return true;
}

static bool configure(WebPConfig *config, const gb_writer *writer) {
    if (!WebPConfigInit(config))
        return false;
    config->quality = (float)(writer->settings.quality ? writer->settings.quality : GB_DEFAULT_QUALITY);
    config->method = LOSSY_EFFORT;
    config->exact = is_lossless(writer); /* keeps the colour under transparent pixels */
    return !is_lossless(writer) || WebPConfigLosslessPreset(config, writer->settings.compression);
}

static bool compress_frame(gb_writer *writer, webp_file *file, WebPMemoryWriter *compressed) {
    WebPConfig config;
    file->frame.writer = WebPMemoryWrite;
    file->frame.custom_ptr = compressed;
    errno = 0;
    if (configure(&config, writer) && WebPEncode(&config, &file->frame))
        return gb_had_enough_memory(writer->output->error);
    const WebPEncodingError code = file->frame.error_code;
    if (code == VP8_ENC_ERROR_PARTITION0_OVERFLOW || code == VP8_ENC_ERROR_PARTITION_OVERFLOW ||
        code == VP8_ENC_ERROR_FILE_TOO_BIG)
        return gb_fail_file(writer->output->error,
                            "the picture is too detailed for WebP; lower -q, or write PNG instead");
    return gb_fail_memory(writer->output->error);
}

static bool add_frame(gb_writer *writer, webp_file *file) {
    WebPMemoryWriter compressed;
    WebPMemoryWriterInit(&compressed);
    bool added = compress_frame(writer, file, &compressed);
    WebPPictureFree(&file->frame);
    const WebPMuxFrameInfo frame = {.bitstream = {compressed.mem, compressed.size},
                                    .duration = writer->picture.webp.duration_ms,
                                    .id = WEBP_CHUNK_ANMF,
                                    .blend_method = WEBP_MUX_NO_BLEND};
    added = added &&
            check(writer, writer->picture.webp.animated ? WebPMuxPushFrame(file->mux, &frame, true)
                                                        : WebPMuxSetImage(file->mux, &frame.bitstream, true));
    WebPMemoryWriterClear(&compressed);
    return added;
}

static bool allocate_frame(WebPPicture *frame, const gb_picture *picture) {
    if (!WebPPictureInit(frame))
        return false;
    frame->use_argb = true;
    frame->width = picture->width;
    frame->height = picture->height;
    return WebPPictureAlloc(frame);
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    webp_file *file = writer->state;
    if (band->first == 0 && !allocate_frame(&file->frame, &writer->picture))
        return gb_fail_memory(writer->output->error);
    const size_t row_bytes = band->encoded.size / (size_t)band->count;
    for (size_t y = 0; y < (size_t)band->count; y++)
        memcpy(file->frame.argb + ((size_t)band->first + y) * (size_t)file->frame.argb_stride,
               band->encoded.data + y * row_bytes, row_bytes);
    return !gb_band_is_last(writer, band) || add_frame(writer, file);
}

static bool finish(gb_writer *writer) {
    WebPData whole = {0};
    const bool written = check(writer, WebPMuxAssemble(((webp_file *)writer->state)->mux, &whole)) &&
                         gb_output_write(writer->output, whole.bytes, whole.size);
    WebPDataClear(&whole);
    return written;
}

static void close_file(gb_writer *writer) {
    webp_file *file = writer->state;
    WebPPictureFree(&file->frame);
    WebPMuxDelete(file->mux);
}

const gb_encoder gb_webp_encoder = {open_frame, encode, write_band, finish, close_file};
