/* Reads AVIF. libavif leaves cropping and turning to its caller. */
#include <math.h>

#include "base/byte_order.h"
#include "tool/formats/avif/library.h"
#include "tool/formats/boxes.h"
#include "tool/formats/samples.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/fields.h"

typedef struct avif_file {
    avifDecoder *decoder;
    uint32_t width, height, depth; /* as they are coded */
    size_t left, top;              /* of what is shown */
    int frames_opened;
    gb_buffer pixels;
} avif_file;

static bool check(gb_reader *reader, avifResult result) {
    return result == AVIF_RESULT_TRUNCATED_DATA ? gb_input_fail_truncated(reader->input)
                                                : gb_avif_check(result, "decode", reader->input->error);
}

/* A turn is anticlockwise, and the mirror follows it: 0 exchanges top and bottom, and 1 left and right. The
 * member that holds this was renamed in libavif 1.0. */
static int orientation_of(const avifImage *image) {
    static const int tags[3][4] = {{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}};
    const int mirror =
        image->transformFlags & AVIF_TRANSFORM_IMIR ? 1 + (*(const uint8_t *)&image->imir & 1) : 0;
    return tags[mirror][image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle & 3 : 0];
}

/* The clean aperture gives a size, and how far its centre is from the picture's, as fractions. */
static bool crop_axis(const uint32_t size[2], const uint32_t offset[2], int *side, size_t *start) {
    const double kept = (double)size[0] / size[1],
                 first = floor((*side - kept) / 2 + (double)(int32_t)offset[0] / offset[1]);
    if (!(kept >= 1 && first >= 0 && first + round(kept) <= *side))
        return false;
    *side = (int)round(kept);
    *start = (size_t)first;
    return true;
}

static bool find_size(gb_reader *reader, avif_file *file, const avifImage *image) {
    const avifCleanApertureBox *a = &image->clap;
    gb_picture *picture = &reader->picture;
    file->width = image->width;
    file->height = image->height;
    file->depth = image->depth;
    if (!gb_reader_set_size(reader, image->width, image->height))
        return false;
    return !(image->transformFlags & AVIF_TRANSFORM_CLAP) ||
           (crop_axis((uint32_t[]){a->widthN, a->widthD}, (uint32_t[]){a->horizOffN, a->horizOffD},
                      &picture->width, &file->left) &&
            crop_axis((uint32_t[]){a->heightN, a->heightD}, (uint32_t[]){a->vertOffN, a->vertOffD},
                      &picture->height, &file->top)) ||
           gb_fail_file(reader->input->error, "damaged AVIF file: its crop leaves the picture");
}

/* A track that repeats lasts as long as all its plays. libavif tells this only from version 1.0 on. */
static int count_plays(gb_bytes bytes) {
    const gb_bytes edits = gb_find_box(bytes, "moov/trak/edts/elst"),
                   track = gb_find_box(bytes, "moov/trak/tkhd");
    if (edits.size < 16 || track.size < 36)
        return 0;
    if (!(edits.data[3] & 1))
        return 1;
    /* Version 1 of either box has times of 64 bits. */
    const uint64_t once = edits.data[0] ? gb_get_be64(edits.data + 8) : gb_get_be32(edits.data + 8),
                   all = track.data[0] ? gb_get_be64(track.data + 28) : gb_get_be32(track.data + 20);
    const bool is_endless =
        once == 0 || all == (track.data[0] ? UINT64_MAX : UINT32_MAX) || all / once >= INT32_MAX;
    return is_endless ? 0 : (int)(all / once + (all % once > 0));
}

static bool read_metadata(gb_reader *reader, const avifImage *image) {
    gb_picture *picture = &reader->picture;
    gb_error *error = reader->input->error;
    if (!gb_reader_allows_metadata(reader, image->icc.size + image->exif.size + image->xmp.size) ||
        (image->icc.size > 0 &&
         !gb_reader_keep_grey_or_rgb_profile(reader, (gb_bytes){image->icc.data, image->icc.size})) ||
        !gb_exif_read(picture, (gb_bytes){image->exif.data, image->exif.size}, error) ||
        !gb_xmp_read(picture, (gb_bytes){image->xmp.data, image->xmp.size}, error))
        return false;
    gb_colour_set_cicp(&picture->colour, (gb_cicp){image->colorPrimaries, image->transferCharacteristics});
#if AVIF_VERSION_MAJOR >= 1
    gb_colour_set_light_levels(&picture->colour, (gb_light_levels){image->clli.maxCLL, image->clli.maxPALL});
#endif
    gb_reader_overrule_orientation(reader, orientation_of(image));
    return true;
}

/* Only samples that are stored as RGB, or as grey, can have come through without loss. */
static bool describe_file(gb_reader *reader, avif_file *file, gb_bytes bytes) {
    enum {
        REFERENCE_FRAMES = 14
    };
    const avifImage *image = file->decoder->image;
    gb_picture *picture = &reader->picture;
    const bool is_grey = image->yuvFormat == AVIF_PIXEL_FORMAT_YUV400,
               has_alpha = file->decoder->alphaPresent;
    if (image->depth < 8 || image->depth > 16)
        return gb_reader_refuse(reader, "an AVIF of an unknown depth");
    gb_reader_set_bits(reader, (int)image->depth);
    picture->channels = (is_grey ? 1 : 3) + has_alpha;
    picture->coding.lossy = !is_grey && image->matrixCoefficients != AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    picture->coding.full_chroma = image->yuvFormat == AVIF_PIXEL_FORMAT_YUV444;
    picture->animation = (gb_animation){file->decoder->imageCount > 1, .plays = count_plays(bytes)};
    reader->frame_count = file->decoder->imageCount;
    reader->format_name = "avif";
    /* The RGB, the codec's frames, and a grid's joined tiles. */
    reader->memory_needed = gb_reader_file_memory(reader) +
                            ((size_t)image->width * image->height * (3U + has_alpha) << picture->type) *
                                (3 + picture->animation.is_set * REFERENCE_FRAMES);
    return find_size(reader, file, image) && read_metadata(reader, image);
}

/* Early writers left out boxes that the strict mode asks for, and browsers read their files. */
static bool open_file(gb_reader *reader, avif_file *file) {
    gb_error *error = reader->input->error;
    const gb_bytes bytes = gb_libavif_open(error) ? gb_hold_boxes(reader) : (gb_bytes){0};
    if (!bytes.data)
        return false;
    avifDecoder *decoder = file->decoder = gb_libavif.avifDecoderCreate();
    if (!decoder)
        return gb_fail_memory(error);
    decoder->maxThreads = reader->settings.threads;
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    decoder->imageDimensionLimit = 0;
    if (!check(reader, gb_libavif.avifDecoderSetIOMemory(decoder, bytes.data, bytes.size)) ||
        !check(reader, gb_libavif.avifDecoderParse(decoder)) || !describe_file(reader, file, bytes))
        return false;
    /* The codec must not take more than was weighed, whatever its own header says. A tile may pass the edge.
     */
    decoder->imageSizeLimit = (uint32_t)gb_min_size(
        decoder->imageSizeLimit, gb_max_size(2 * (size_t)file->width * file->height, 1 << 20));
    return true;
}

static bool open_frame(gb_reader *reader) {
    avif_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    avifImageTiming timing;
    if (!file || (!file->decoder && !open_file(reader, file)) ||
        !check(reader,
               gb_libavif.avifDecoderNthImageTiming(file->decoder, (uint32_t)file->frames_opened++, &timing)))
        return false;
    reader->picture.animation.seconds = timing.duration;
    return true;
}

static gb_rows decode(gb_reader *reader) {
    avif_file *file = reader->state;
    const gb_picture *picture = &reader->picture;
    gb_error *error = reader->input->error;
    if (!check(reader, gb_libavif.avifDecoderNextImage(file->decoder)))
        return (gb_rows){0};
    const avifImage *image = file->decoder->image;
    if (image->width != file->width || image->height != file->height || image->depth != file->depth) {
        gb_error_set(error, GPUBLUR_ERROR_INVALID,
                     "damaged AVIF file: its pixels are not what its header says");
        return (gb_rows){0};
    }
    const size_t pixel = (3U + gb_picture_has_alpha(picture)) << picture->type, stride = pixel * image->width;
    if (!gb_buffer_reserve(&file->pixels, stride * image->height, error))
        return (gb_rows){0};
    avifRGBImage rgb;
    gb_libavif.avifRGBImageSetDefaults(&rgb, image);
    rgb.format = gb_picture_has_alpha(picture) ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.pixels = file->pixels.data;
    rgb.rowBytes = (uint32_t)stride;
    if (!check(reader, gb_libavif.avifImageYUVToRGB(image, &rgb)))
        return (gb_rows){0};
    unsigned char *first = rgb.pixels + file->top * stride + file->left * pixel;
    for (size_t y = 0; gb_picture_is_grey(picture) && y < (size_t)picture->height; y++)
        gb_keep_one_colour(first + y * stride, picture);
    return (gb_rows){first, stride};
}

static bool has_more(gb_reader *reader) {
    return ((const avif_file *)reader->state)->frames_opened < reader->frame_count;
}

static void close_file(gb_reader *reader) {
    avif_file *file = reader->state;
    if (file->decoder)
        gb_libavif.avifDecoderDestroy(file->decoder);
    gb_buffer_free(&file->pixels);
}

const gb_decoder gb_avif_decoder = {.open = open_frame,
                                    .decode = decode,
                                    .has_more = has_more,
                                    .close = close_file,
                                    .frames_are_alike = true};
