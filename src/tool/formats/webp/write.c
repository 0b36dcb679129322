/* Writes WebP. libwebp codes a whole frame at a time, and each goes out as soon as it is done. Every frame of
 * an animation covers the canvas: a blur spreads any change, so there is little to gain from differences. */
#include <math.h>
#include <string.h>
#include <webp/encode.h>
#include <webp/mux_types.h>

#include "tool/formats/webp/chunks.h"
#include "tool/formats/writer.h"

/* Of libwebp's 0 to 6. On smooth pictures its default of 4 takes twice as long, for a few percent. */
enum {
    LOSSY_EFFORT = 2
};

typedef struct webp_file {
    WebPPicture frame;
    uint64_t size; /* so far */
    unsigned char flags;
    bool is_prepared;
} webp_file;

/* ---- The container ---- */

static bool append(gb_writer *writer, const void *bytes, size_t size) {
    webp_file *file = writer->state;
    file->size += size;
    if (file->size >= UINT32_MAX)
        return gb_fail_file(writer->output->error,
                            "the frames have outgrown a WebP's 4 GB; lower -q, or write TIFF");
    return gb_output_write(writer->output, bytes, size);
}

/* Its content is two parts, and it is left out if both are empty. */
static bool append_chunk(gb_writer *writer, const char *name, gb_bytes first, gb_bytes second) {
    const size_t size = first.size + second.size;
    unsigned char head[GB_WEBP_CHUNK_HEAD];
    gb_webp_put_number((unsigned char *)memcpy(head, name, 4) + 4, 4, size);
    return size == 0 || (append(writer, head, sizeof head) && append(writer, first.data, first.size) &&
                         append(writer, second.data, second.size) && append(writer, "", size % 2));
}

/* The size, and the flag for alpha, are only known at the end. */
static bool append_header(gb_writer *writer, bool is_extended) {
    const gb_picture *picture = &writer->picture;
    unsigned char canvas[GB_WEBP_VP8X_BYTES] = {0}, animation[GB_WEBP_ANIM_BYTES];
    gb_webp_put_number(canvas + 4, 3, (uint64_t)picture->width - 1);
    gb_webp_put_number(canvas + 7, 3, (uint64_t)picture->height - 1);
    gb_webp_put_number(animation, 4, picture->webp.background);
    gb_webp_put_number(animation + 4, 2, gb_min_size((size_t)picture->animation.plays, UINT16_MAX));
    gb_output_make_seekable(writer->output);
    return append(writer, "RIFF\0\0\0\0WEBP", GB_WEBP_FILE_HEAD) &&
           append_chunk(writer, "VP8X", (gb_bytes){canvas, is_extended ? sizeof canvas : 0}, (gb_bytes){0}) &&
           append_chunk(writer, "ICCP", picture->colour.profile, (gb_bytes){0}) &&
           append_chunk(writer, "ANIM",
                        (gb_bytes){animation, picture->animation.is_set ? sizeof animation : 0},
                        (gb_bytes){0});
}

/* `coded` is a file of its own, which is an extended one only if it has a chunk of alpha. */
static bool append_frame(gb_writer *writer, webp_file *file, gb_bytes coded, bool has_alpha) {
    enum {
        NO_BLENDING = 2
    };
    const gb_picture *picture = &writer->picture;
    const bool is_extended = memcmp(coded.data + GB_WEBP_FILE_HEAD, "VP8X", 4) == 0;
    const size_t head = GB_WEBP_FILE_HEAD + (is_extended ? GB_WEBP_CHUNK_HEAD + GB_WEBP_VP8X_BYTES : 0);
    const gb_bytes chunks = {coded.data + head, coded.size - head};
    if (has_alpha && (is_extended || file->flags))
        file->flags |= ALPHA_FLAG;
    if (file->size == 0 && !append_header(writer, file->flags))
        return false;
    if (!picture->animation.is_set)
        return append(writer, chunks.data, chunks.size);
    unsigned char place[GB_WEBP_ANMF_BYTES] = {[15] = NO_BLENDING};
    gb_webp_put_number(place + 6, 3, (uint64_t)picture->width - 1);
    gb_webp_put_number(place + 9, 3, (uint64_t)picture->height - 1);
    gb_webp_put_number(place + 12, 3, (uint64_t)fmin(round(picture->animation.seconds * 1000), 0xffffff));
    return append_chunk(writer, "ANMF", (gb_bytes){place, sizeof place}, chunks);
}

static bool finish(gb_writer *writer) {
    webp_file *file = writer->state;
    if (!append_chunk(writer, "EXIF", (gb_bytes){writer->exif.data, writer->exif.size}, (gb_bytes){0}) ||
        !append_chunk(writer, "XMP ", (gb_bytes){writer->xmp.data, writer->xmp.size}, (gb_bytes){0}))
        return false;
    unsigned char size[4];
    gb_webp_put_number(size, sizeof size, file->size - GB_WEBP_CHUNK_HEAD);
    return gb_output_patch(writer->output, 4, size, sizeof size) &&
           (!file->flags ||
            gb_output_patch(writer->output, GB_WEBP_FILE_HEAD + GB_WEBP_CHUNK_HEAD, &file->flags, 1));
}

static bool prepare_metadata(gb_writer *writer, webp_file *file) {
    const gb_picture *picture = &writer->picture;
    file->is_prepared = gb_prepare_metadata(writer);
    file->flags = (picture->animation.is_set ? ANIMATION_FLAG : 0) |
                  (picture->colour.profile.size ? ICCP_FLAG : 0) | (writer->exif.size ? EXIF_FLAG : 0) |
                  (writer->xmp.size ? XMP_FLAG : 0);
    return file->is_prepared;
}

/* ---- The frames ---- */

static bool was_lossless_webp(const gb_picture *picture) {
    return picture->webp.is_source && !picture->coding.lossy;
}

/* Other lossless formats become lossy here, as they do with cwebp. */
static bool is_lossless(const gb_writer *writer) {
    return was_lossless_webp(&writer->picture) ||
           (gb_writes_losslessly(writer) && (writer->settings.quality || writer->keeps_pixels));
}

static bool open_frame(gb_writer *writer) {
    enum {
        LOSSY_BYTES_PER_PIXEL = 8,
        LOSSLESS_BYTES_PER_PIXEL = 32,
        ALPHA_BYTES_PER_PIXEL = 32,
        COST_BESIDE_READING = 15
    };
    const gb_picture *picture = &writer->picture;
    if (picture->width > WEBP_MAX_DIMENSION || picture->height > WEBP_MAX_DIMENSION)
        return gb_fail_file(writer->output->error, "WebP holds at most %d pixels a side; write PNG instead",
                            WEBP_MAX_DIMENSION);
    writer->band_rows = gb_band_rows(picture, 1);
    writer->memory_needed =
        (size_t)picture->width * (size_t)picture->height *
        (is_lossless(writer)
             ? LOSSLESS_BYTES_PER_PIXEL
             : LOSSY_BYTES_PER_PIXEL + (picture->channels == 4) *
                                           ALPHA_BYTES_PER_PIXEL); /* alpha is coded as a lossless picture */
    if (was_lossless_webp(picture) && writer->settings.quality > 0 && writer->settings.quality < 100)
        writer->warning =
            "-q is ignored, since a lossless WebP stays lossless; for a lossy one, go through PNG";
    gb_meter_weigh(writer->meter, GB_WRITING, COST_BESIDE_READING);
    webp_file *file = gb_allocate_once(&writer->state, sizeof *file, writer->output->error);
    return file && (file->is_prepared || prepare_metadata(writer, file));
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

static int report_progress(int percent, const WebPPicture *frame) {
    gb_meter_set(frame->user_data, GB_WRITING, percent / 100.0);
    return true;
}

static bool compress_frame(gb_writer *writer, webp_file *file, WebPMemoryWriter *compressed) {
    WebPConfig config;
    file->frame.writer = WebPMemoryWrite;
    file->frame.custom_ptr = compressed;
    file->frame.progress_hook = report_progress;
    file->frame.user_data = writer->meter;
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
    const bool has_alpha = WebPPictureHasTransparency(&file->frame);
    const bool added = compress_frame(writer, file, &compressed) &&
                       append_frame(writer, file, (gb_bytes){compressed.mem, compressed.size}, has_alpha);
    WebPPictureFree(&file->frame);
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

static void close_file(gb_writer *writer) {
    webp_file *file = writer->state;
    WebPPictureFree(&file->frame);
}

const gb_encoder gb_webp_encoder = {open_frame, encode,     write_band,
                                    finish,     close_file, .reports_progress = true};
