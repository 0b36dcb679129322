/* Writes HEIC, with whichever encoder of HEVC libheif has. The file is put together in memory. */
#include <stdio.h>

#include "os/thread.h"
#include "tool/formats/heic/library.h"
#include "tool/formats/writer.h"
#include "tool/metadata/colour.h"

enum {
    DEFAULT_QUALITY = 60 /* about as fine as a phone's own files */
};

typedef struct heic_file {
    struct heif_context *context;
    /* Of the present page. */
    struct heif_encoder *encoder;
    struct heif_image *image;
    struct heif_image_handle *handle;
    struct heif_color_profile_nclx *codes;
    struct heif_encoding_options *options;
} heic_file;

static bool check(gb_writer *writer, struct heif_error result) {
    return gb_heif_check(result, "encode", writer->output->error);
}

static bool has_full_chroma(const gb_writer *writer) {
    return gb_writes_losslessly(writer) || writer->settings.quality >= GB_DEFAULT_QUALITY;
}

static bool open_page(gb_writer *writer) {
    enum {
        MOST_SIDE = 16384,
        BYTES_PER_SAMPLE = 9,
        ENCODER_BYTES = 32 << 20,
        COST_BESIDE_READING = 10
    };
    const gb_picture *picture = &writer->picture;
    gb_error *error = writer->output->error;
    if (!gb_libheif_open(error))
        return false;
    if (!gb_libheif.heif_have_encoder_for_format(heif_compression_HEVC))
        return gb_fail_file(error, "this libheif reads HEIC but cannot write it; choose another --format, or "
                                   "install its plugin for x265");
    if (picture->width > MOST_SIDE || picture->height > MOST_SIDE)
        return gb_fail_file(error, "HEIC is written up to %d pixels a side; write PNG or JPEG XL instead",
                            MOST_SIDE);
    writer->band_rows = gb_band_rows(picture, 1);
    writer->memory_needed =
        ENCODER_BYTES +
        (has_full_chroma(writer) ? 2 : 1) * (BYTES_PER_SAMPLE * gb_picture_bytes(picture) >> picture->type);
    gb_meter_weigh(writer->meter, GB_WRITING, COST_BESIDE_READING);
    return gb_allocate_once(&writer->state, sizeof(heic_file), error) && gb_prepare_metadata(writer);
}

/* The last three parameters are x265's, and another encoder does without them. */
static bool make_encoder(gb_writer *writer, heic_file *file) {
    static const char *const presets[] = {"ultrafast", "superfast", "veryfast", "faster",   "fast",
                                          "medium",    "slow",      "slower",   "veryslow", "placebo"};
    const int quality = writer->settings.quality;
    char threads[16];
    snprintf(threads, sizeof threads, "%d", writer->threads);
    if (!check(writer, gb_libheif.heif_context_get_encoder_for_format(file->context, heif_compression_HEVC,
                                                                      &file->encoder)) ||
        !check(writer, gb_writes_losslessly(writer)
                           ? gb_libheif.heif_encoder_set_lossless(file->encoder, true)
                           : gb_libheif.heif_encoder_set_lossy_quality(
                                 file->encoder, quality ? quality : DEFAULT_QUALITY)) ||
        (has_full_chroma(writer) &&
         !check(writer, gb_libheif.heif_encoder_set_parameter(file->encoder, "chroma", "444"))))
        return false;
    gb_libheif.heif_encoder_set_parameter(file->encoder, "preset", presets[writer->settings.compression]);
    gb_libheif.heif_encoder_set_parameter(file->encoder, "x265:pools", threads);
    gb_libheif.heif_encoder_set_parameter(file->encoder, "x265:frame-threads", "1");
    return true;
}

static bool make_image(gb_writer *writer, heic_file *file) {
    static const enum heif_channel channels[2][4] = {
        {heif_channel_R, heif_channel_G, heif_channel_B, heif_channel_Alpha},
        {heif_channel_Y, heif_channel_Alpha}};
    const gb_picture *picture = &writer->picture;
    const bool is_grey = gb_picture_is_grey(picture);
    const int bits = gb_video_bits(picture);
    if (!check(writer, gb_libheif.heif_image_create(
                           picture->width, picture->height,
                           is_grey ? heif_colorspace_monochrome : heif_colorspace_RGB,
                           is_grey ? heif_chroma_monochrome : heif_chroma_444, &file->image)))
        return false;
    for (int c = 0; c < picture->channels; c++) {
        if (!check(writer, gb_libheif.heif_image_add_plane(file->image, channels[is_grey][c], picture->width,
                                                           picture->height, bits)))
            return false;
        int stride = 0;
        unsigned char *plane = gb_libheif.heif_image_get_plane(file->image, channels[is_grey][c], &stride);
        gb_copy_plane(writer, c, bits, plane, (size_t)stride);
    }
    gb_buffer_free(&writer->frame);
    return true;
}

/* Turning RGB into YCbCr rounds, so a lossless picture stays RGB. */
static bool describe_colour(gb_writer *writer, heic_file *file) {
    const gb_colour *colour = &writer->picture.colour;
    const gb_cicp cicp = gb_colour_cicp(colour);
    file->codes = gb_libheif.heif_nclx_color_profile_alloc();
    file->options = gb_libheif.heif_encoding_options_alloc();
    if (!file->codes || !file->options)
        return gb_fail_memory(writer->output->error);
    file->codes->color_primaries = (enum heif_color_primaries)cicp.primaries;
    file->codes->transfer_characteristics = (enum heif_transfer_characteristics)cicp.curve;
    file->codes->matrix_coefficients = gb_writes_losslessly(writer) && !gb_picture_is_grey(&writer->picture)
                                           ? heif_matrix_coefficients_RGB_GBR
                                           : heif_matrix_coefficients_ITU_R_BT_601_6;
    file->codes->full_range_flag = true;
    file->options->output_nclx_profile = file->codes;
    file->options->save_two_colr_boxes_when_ICC_and_nclx_available = true;
    file->options->macOS_compatibility_workaround_no_nclx_profile = false;
    return check(writer, gb_libheif.heif_image_set_nclx_color_profile(file->image, file->codes)) &&
           (colour->profile.size == 0 ||
            check(writer, gb_libheif.heif_image_set_raw_color_profile(
                              file->image, "prof", colour->profile.data, colour->profile.size)));
}

static bool add_metadata(gb_writer *writer, heic_file *file) {
    const gb_buffer *exif = &writer->exif, *xmp = &writer->xmp;
    return (!writer->picture.is_primary ||
            check(writer, gb_libheif.heif_context_set_primary_image(file->context, file->handle))) &&
           (exif->size == 0 ||
            check(writer, gb_libheif.heif_context_add_exif_metadata(file->context, file->handle, exif->data,
                                                                    (int)exif->size))) &&
           (xmp->size == 0 || check(writer, gb_libheif.heif_context_add_XMP_metadata(
                                                file->context, file->handle, xmp->data, (int)xmp->size)));
}

static void release_page(heic_file *file) {
    if (file->handle)
        gb_libheif.heif_image_handle_release(file->handle);
    if (file->image)
        gb_libheif.heif_image_release(file->image);
    if (file->encoder)
        gb_libheif.heif_encoder_release(file->encoder);
    if (file->options)
        gb_libheif.heif_encoding_options_free(file->options);
    if (file->codes)
        gb_libheif.heif_nclx_color_profile_free(file->codes);
    *file = (heic_file){.context = file->context};
}

/* x265 fills its tables on first use, for each depth, and without a lock. So the first picture is coded
 * alone. */
static bool encode_image(gb_writer *writer, heic_file *file) {
    static gb_mutex lock = GB_MUTEX_INIT;
    static unsigned depths_used;
    const unsigned depth = GB_BIT(gb_video_bits(&writer->picture));
    gb_lock(&lock);
    const bool is_first = !(depths_used & depth);
    if (!is_first)
        gb_unlock(&lock);
    const bool encoded =
        check(writer, gb_libheif.heif_context_encode_image(file->context, file->image, file->encoder,
                                                           file->options, &file->handle));
    if (is_first) {
        depths_used |= encoded ? depth : 0;
        gb_unlock(&lock);
    }
    return encoded;
}

static bool add_page(gb_writer *writer, heic_file *file) {
    if (!file->context)
        file->context = gb_libheif.heif_context_alloc();
    const bool added = make_encoder(writer, file) && make_image(writer, file) &&
                       describe_colour(writer, file) && encode_image(writer, file) &&
                       add_metadata(writer, file);
    release_page(file);
    gb_meter_set(writer->meter, GB_WRITING, 1);
    return added;
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    return gb_collect_band(writer, band) &&
           (!gb_band_is_last(writer, band) || add_page(writer, writer->state));
}

static struct heif_error write_bytes(struct heif_context *context, const void *bytes, size_t size,
                                     void *output) {
    (void)context;
    return (struct heif_error){
        gb_output_write(output, bytes, size) ? heif_error_Ok : heif_error_Encoding_error, .message = ""};
}

static bool finish(gb_writer *writer) {
    const heic_file *file = writer->state;
    return check(writer, gb_libheif.heif_context_write(file->context, &(struct heif_writer){1, write_bytes},
                                                       writer->output));
}

static void close_file(gb_writer *writer) {
    const heic_file *file = writer->state;
    if (file->context)
        gb_libheif.heif_context_free(file->context);
}

const gb_encoder gb_heic_encoder = {open_page, gb_pack_band, write_band,
                                    finish,    close_file,   .reports_progress = true};
