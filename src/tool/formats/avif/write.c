/* Writes AVIF. The file is put together in memory. */
#include "base/numbers.h"
#include "tool/formats/avif/library.h"
#include "tool/formats/writer.h"
#include "tool/metadata/colour.h"

enum {
    DEFAULT_QUALITY = 75, /* avifenc's 60 leaves bands in a blur */
    PRIMARIES_OF_BT2020 = 9,
    /* Beyond it lies libaom's mode for video calls, which in version 3.6 crashes or gives wrong pixels. */
    FASTEST_FOR_ANIMATION = 6
};

/* An animation's frames have to agree, so the first decides. */
typedef struct avif_file {
    avifEncoder *encoder;
    avifImage *image;
} avif_file;

static bool check(gb_writer *writer, avifResult result) {
    return gb_avif_check(result, "encode", writer->output->error);
}

static avifPixelFormat choose_sampling(const gb_writer *writer) {
    const int quality = writer->settings.quality;
    if (gb_picture_is_grey(&writer->picture))
        return AVIF_PIXEL_FORMAT_YUV400;
    return gb_writes_losslessly(writer) ||
                   (quality ? quality >= GB_DEFAULT_QUALITY : writer->picture.coding.full_chroma)
               ? AVIF_PIXEL_FORMAT_YUV444
               : AVIF_PIXEL_FORMAT_YUV420;
}

static bool open_frame(gb_writer *writer) {
    enum {
        BYTES_PER_SAMPLE = 10,
        FRAMES_AHEAD = 8,
        ENCODER_BYTES = 32 << 20,
        COST_BESIDE_READING = 5
    };
    const gb_picture *picture = &writer->picture;
    gb_error *error = writer->output->error;
    if (!gb_libavif_open(error))
        return false;
    if (!gb_libavif.avifCodecName(AVIF_CODEC_CHOICE_AUTO, AVIF_CODEC_FLAG_CAN_ENCODE))
        return gb_fail_file(error, "this libavif reads AVIF but cannot write it; choose another --format");
    if (gb_max(picture->width, picture->height) > AVIF_DEFAULT_IMAGE_DIMENSION_LIMIT ||
        gb_picture_pixels(picture) > AVIF_DEFAULT_IMAGE_SIZE_LIMIT)
        return gb_fail_file(
            error, "readers of AVIF take at most %d pixels a side, and %d in all; write JPEG XL instead",
            AVIF_DEFAULT_IMAGE_DIMENSION_LIMIT, AVIF_DEFAULT_IMAGE_SIZE_LIMIT);
    writer->band_rows = gb_band_rows(picture, 1);
    writer->memory_needed =
        ENCODER_BYTES + BYTES_PER_SAMPLE * (gb_picture_bytes(picture) >> picture->type) *
                            (choose_sampling(writer) == AVIF_PIXEL_FORMAT_YUV420 ? 1 : 2) *
                            (picture->animation.is_set ? FRAMES_AHEAD : 1);
    gb_meter_weigh(writer->meter, GB_WRITING, COST_BESIDE_READING);
    return gb_allocate_once(&writer->state, sizeof(avif_file), error);
}

/* The scale is avifenc's. Version 1.0 would take the quality itself, and came with a count of plays. */
static void set_quality_and_plays(gb_writer *writer, avifEncoder *encoder) {
    const int asked = writer->settings.quality, quality = gb_writes_losslessly(writer) ? 100
                                                          : asked                      ? asked
                                                                                       : DEFAULT_QUALITY;
    const gb_animation *animation = &writer->picture.animation;
#if AVIF_VERSION_MAJOR >= 1
    encoder->quality = quality;
    encoder->qualityAlpha = AVIF_QUALITY_LOSSLESS;
    encoder->repetitionCount = animation->plays ? animation->plays - 1 : AVIF_REPETITION_COUNT_INFINITE;
#else
    encoder->minQuantizer = encoder->maxQuantizer =
        ((100 - quality) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    if (animation->is_set && animation->plays)
        writer->warning = "it will play without end, since a libavif before 1.0 cannot write a count";
#endif
}

/* libaom codes a picture in one way with one thread, and in another with any more. */
static bool make_encoder(gb_writer *writer, avif_file *file) {
    avifEncoder *encoder = file->encoder = gb_libavif.avifEncoderCreate();
    if (!encoder)
        return gb_fail_memory(writer->output->error);
    encoder->maxThreads = gb_max(writer->threads, 2);
    encoder->speed = gb_min(AVIF_SPEED_FASTEST - writer->settings.compression,
                            writer->picture.animation.is_set ? FASTEST_FOR_ANIMATION : AVIF_SPEED_FASTEST);
    encoder->autoTiling = true;
    encoder->timescale = GB_TICKS_PER_SECOND;
    set_quality_and_plays(writer, encoder);
    return true;
}

/* Turning RGB into YCbCr rounds, so a lossless picture stays RGB. Before version 1.0 the setters return
 * nothing. */
static bool make_image(gb_writer *writer, avif_file *file) {
    const gb_picture *picture = &writer->picture;
    const gb_cicp cicp = gb_colour_cicp(&picture->colour);
    avifImage *image = file->image =
        gb_libavif.avifImageCreate((uint32_t)picture->width, (uint32_t)picture->height,
                                   (uint32_t)gb_video_bits(picture), choose_sampling(writer));
    if (!image || !gb_prepare_metadata(writer))
        return gb_fail_memory(writer->output->error);
    image->colorPrimaries = (avifColorPrimaries)cicp.primaries;
    image->transferCharacteristics = (avifTransferCharacteristics)cicp.curve;
    image->matrixCoefficients = gb_writes_losslessly(writer) && !gb_picture_is_grey(picture)
                                    ? AVIF_MATRIX_COEFFICIENTS_IDENTITY
                                : cicp.primaries == PRIMARIES_OF_BT2020 ? AVIF_MATRIX_COEFFICIENTS_BT2020_NCL
                                                                        : AVIF_MATRIX_COEFFICIENTS_BT601;
#if AVIF_VERSION_MAJOR >= 1
    const gb_light_levels levels = gb_colour_light_levels(&picture->colour);
    image->clli = (avifContentLightLevelInformationBox){levels.brightest, levels.brightest_mean};
#endif
    gb_libavif.avifImageSetProfileICC(image, picture->colour.profile.data, picture->colour.profile.size);
    gb_libavif.avifImageSetMetadataExif(image, writer->exif.data, writer->exif.size);
    gb_libavif.avifImageSetMetadataXMP(image, writer->xmp.data, writer->xmp.size);
    return (image->icc.size == picture->colour.profile.size && image->exif.size == writer->exif.size &&
            image->xmp.size == writer->xmp.size) ||
           gb_fail_memory(writer->output->error);
}

/* As RGB, the planes are green, blue and red. */
static bool copy_planes(gb_writer *writer, avifImage *image) {
    const gb_picture *picture = &writer->picture;
    const bool has_alpha = gb_picture_has_alpha(picture);
    const int colours = picture->channels - has_alpha;
    if (!check(writer,
               gb_libavif.avifImageAllocatePlanes(image, has_alpha ? AVIF_PLANES_ALL : AVIF_PLANES_YUV)))
        return false;
    for (int plane = 0; plane < colours; plane++)
        gb_copy_plane(writer, (plane + 1) % colours, (int)image->depth, image->yuvPlanes[plane],
                      image->yuvRowBytes[plane]);
    if (has_alpha)
        gb_copy_plane(writer, colours, (int)image->depth, image->alphaPlane, image->alphaRowBytes);
    return true;
}

static bool fill_image(gb_writer *writer, avifImage *image) {
    const gb_picture *picture = &writer->picture;
    if (gb_picture_is_grey(picture) || image->matrixCoefficients == AVIF_MATRIX_COEFFICIENTS_IDENTITY)
        return copy_planes(writer, image);
    avifRGBImage rgb;
    gb_libavif.avifRGBImageSetDefaults(&rgb, image);
    rgb.depth = 8U << picture->type;
    rgb.format = gb_picture_has_alpha(picture) ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.pixels = writer->frame.data;
    rgb.rowBytes = (uint32_t)gb_picture_row_bytes(picture);
    return check(writer, gb_libavif.avifImageRGBToYUV(image, &rgb));
}

static bool add_frame(gb_writer *writer, avif_file *file) {
    const bool is_animated = writer->picture.animation.is_set;
    if ((!file->encoder && !(make_encoder(writer, file) && make_image(writer, file))) ||
        !fill_image(writer, file->image))
        return false;
    gb_buffer_free(&writer->frame);
    const avifResult result =
        gb_libavif.avifEncoderAddImage(file->encoder, file->image, is_animated ? gb_frame_ticks(writer) : 1,
                                       is_animated ? AVIF_ADD_IMAGE_FLAG_NONE : AVIF_ADD_IMAGE_FLAG_SINGLE);
    gb_meter_set(writer->meter, GB_WRITING, 1);
    return check(writer, result);
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    return gb_collect_band(writer, band) &&
           (!gb_band_is_last(writer, band) || add_frame(writer, writer->state));
}

static bool finish(gb_writer *writer) {
    avifRWData bytes = AVIF_DATA_EMPTY;
    const bool written =
        check(writer, gb_libavif.avifEncoderFinish(((avif_file *)writer->state)->encoder, &bytes)) &&
        gb_output_write(writer->output, bytes.data, bytes.size);
    gb_libavif.avifRWDataFree(&bytes);
    return written;
}

static void close_file(gb_writer *writer) {
    const avif_file *file = writer->state;
    if (file->image)
        gb_libavif.avifImageDestroy(file->image);
    if (file->encoder)
        gb_libavif.avifEncoderDestroy(file->encoder);
}

const gb_encoder gb_avif_encoder = {open_frame, gb_pack_band, write_band,
                                    finish,     close_file,   .reports_progress = true};
