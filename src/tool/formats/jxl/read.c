/* Reads JPEG XL. libjxl composes the frames and turns them upright. The file is gone through twice, first
 * without its pixels, for the number of frames and for metadata that follows them. */
#include <string.h>

#include "base/numbers.h"
#include "lib/internal.h"
#include "tool/formats/boxes.h"
#include "tool/formats/jxl/colour.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/icc.h"

/* Until version 0.9, the calls about colour took a pixel format, and made no use of it. */
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define ORIGINAL_COLOUR NULL, JXL_COLOR_PROFILE_TARGET_ORIGINAL
#else
#define ORIGINAL_COLOUR JXL_COLOR_PROFILE_TARGET_ORIGINAL
#endif

typedef struct jxl_file {
    gb_bytes bytes;
    JxlDecoder *decoder;
    gb_jxl_threads threads;
    JxlBasicInfo info;
    JxlBoxType box_type;
    gb_buffer box, pixels;
    bool is_in_box, has_codes;
    /* A lossy file is coded in a colour space of its own, from which libjxl cannot go to a profile's. */
    gb_transform *to_profile;
    int frames_opened;
} jxl_file;

/* libjxl gives no reason. */
static bool check(gb_reader *reader, JxlDecoderStatus status) {
    if (status == JXL_DEC_NEED_MORE_INPUT)
        return gb_input_fail_truncated(reader->input);
    return status == JXL_DEC_SUCCESS ||
           gb_fail_file(reader->input->error, "damaged JPEG XL file, or one that is cut short");
}

static bool start_reading(gb_reader *reader, jxl_file *file, int events) {
    JxlDecoder *decoder = file->decoder;
    gb_libjxl.JxlDecoderReset(decoder);
    gb_libjxl.JxlDecoderSetDecompressBoxes(decoder, true);
    gb_libjxl.JxlDecoderSetUnpremultiplyAlpha(decoder, true);
    const bool started =
        check(reader, gb_libjxl.JxlDecoderSetParallelRunner(decoder, gb_jxl_run, &file->threads)) &&
        check(reader, gb_libjxl.JxlDecoderSubscribeEvents(decoder, events)) &&
        check(reader, gb_libjxl.JxlDecoderSetInput(decoder, file->bytes.data, file->bytes.size));
    gb_libjxl.JxlDecoderCloseInput(decoder);
    return started;
}

/* ---- The survey ---- */

static bool look_at_extra_channels(gb_reader *reader, const jxl_file *file) {
    int alphas = 0;
    for (uint32_t i = 0; i < file->info.num_extra_channels; i++) {
        JxlExtraChannelInfo channel;
        if (!check(reader, gb_libjxl.JxlDecoderGetExtraChannelInfo(file->decoder, i, &channel)))
            return false;
        if (channel.type == JXL_CHANNEL_BLACK)
            return gb_reader_refuse(reader, "a JPEG XL in CMYK");
        if (channel.type != JXL_CHANNEL_SPOT_COLOR && (channel.type != JXL_CHANNEL_ALPHA || alphas++ > 0))
            gb_reader_warn(reader, "its channels beyond colour and alpha are dropped");
    }
    return true;
}

static bool take_basic_info(gb_reader *reader, jxl_file *file) {
    enum {
        FLOAT_COPIES = 2
    };
    const JxlBasicInfo *info = &file->info;
    gb_picture *picture = &reader->picture;
    if (!check(reader, gb_libjxl.JxlDecoderGetBasicInfo(file->decoder, &file->info)) ||
        !gb_reader_set_size(reader, info->xsize, info->ysize))
        return false;
    const uint32_t bits = info->bits_per_sample > info->alpha_bits ? info->bits_per_sample : info->alpha_bits;
    picture->channels = (int)info->num_color_channels + (info->alpha_bits > 0);
    picture->type = info->exponent_bits_per_sample || bits > 16 ? GPUBLUR_F32
                    : bits > 8                                  ? GPUBLUR_U16
                                                                : GPUBLUR_U8;
    picture->storage = info->exponent_bits_per_sample == 5 && bits == 16 ? GB_FLOAT16 : GB_AS_FILTERED;
    picture->coding.bits = picture->type == GPUBLUR_U16 ? (int)bits : 0;
    picture->coding.lossy |= !info->uses_original_profile;
    picture->animation.plays = (int)gb_min_size(info->animation.num_loops, INT32_MAX);
    reader->memory_needed = gb_reader_file_memory(reader) + gb_picture_bytes(picture) +
                            gb_picture_pixels(picture) * (3 + info->num_extra_channels) * sizeof(float) *
                                (1 + (info->have_animation || info->num_extra_channels > 0) * FLOAT_COPIES);
    return gb_allows_pixels(&reader->settings, picture->width, picture->height, reader->input->error) &&
           look_at_extra_channels(reader, file);
}

static bool take_colour(gb_reader *reader, jxl_file *file) {
    JxlColorEncoding encoding;
    file->has_codes = gb_libjxl.JxlDecoderGetColorAsEncodedProfile(file->decoder, ORIGINAL_COLOUR,
                                                                   &encoding) == JXL_DEC_SUCCESS;
    if (file->has_codes && gb_colour_from_jxl(&reader->picture, &encoding)) {
        gb_colour_set_light_levels(
            &reader->picture.colour,
            (gb_light_levels){(uint16_t)gb_saturate(file->info.intensity_target, UINT16_MAX), 0});
        return true;
    }
    size_t size = 0;
    return check(reader, gb_libjxl.JxlDecoderGetICCProfileSize(file->decoder, ORIGINAL_COLOUR, &size)) &&
           gb_reader_allows_metadata(reader, size) &&
           gb_buffer_reserve(&file->pixels, size + 1, reader->input->error) &&
           check(reader, gb_libjxl.JxlDecoderGetColorAsICCProfile(file->decoder, ORIGINAL_COLOUR,
                                                                  file->pixels.data, size)) &&
           gb_reader_keep_profile(reader, (gb_bytes){file->pixels.data, size});
}

static bool is_box(const jxl_file *file, const char *name) {
    return memcmp(file->box_type, name, sizeof file->box_type) == 0;
}

/* Takes the buffer back from libjxl. */
static size_t bytes_in_box(jxl_file *file) {
    const size_t size =
        file->is_in_box ? file->box.size - gb_libjxl.JxlDecoderReleaseBoxBuffer(file->decoder) : 0;
    file->is_in_box = false;
    return size;
}

static bool give_room_for_box(gb_reader *reader, jxl_file *file) {
    const size_t used = bytes_in_box(file);
    file->is_in_box = gb_reader_allows_metadata(reader, used) &&
                      gb_buffer_grow(&file->box, 2 * used + 4096, used, reader->input->error) &&
                      check(reader, gb_libjxl.JxlDecoderSetBoxBuffer(file->decoder, file->box.data + used,
                                                                     file->box.size - used));
    return file->is_in_box;
}

static bool end_box(gb_reader *reader, jxl_file *file) {
    const gb_bytes content = {file->box.data, bytes_in_box(file)};
    if (content.size == 0 || !gb_reader_allows_metadata(reader, content.size))
        return content.size == 0;
    return is_box(file, "Exif") ? reader->picture.exif || gb_read_boxed_exif(reader, content)
                                : gb_xmp_read(&reader->picture, content, reader->input->error);
}

/* A file that can be turned back into a JPEG has lost what that JPEG had. */
static bool begin_box(gb_reader *reader, jxl_file *file) {
    if (!end_box(reader, file) ||
        !check(reader, gb_libjxl.JxlDecoderGetBoxType(file->decoder, file->box_type, true)))
        return false;
    reader->picture.coding.lossy |= is_box(file, "jbrd");
    return !(is_box(file, "Exif") || is_box(file, "xml ")) || give_room_for_box(reader, file);
}

static bool take_event(gb_reader *reader, jxl_file *file, JxlDecoderStatus event) {
    switch (event) {
    case JXL_DEC_BASIC_INFO:
        return take_basic_info(reader, file);
    case JXL_DEC_COLOR_ENCODING:
        return take_colour(reader, file);
    case JXL_DEC_BOX:
        return begin_box(reader, file);
    case JXL_DEC_BOX_NEED_MORE_OUTPUT:
        return give_room_for_box(reader, file);
    case JXL_DEC_FRAME:
        reader->frame_count++;
        return true;
    default:
        return check(reader, event);
    }
}

/* Even a frame's header makes libjxl allocate by its size. So a picture that the job will refuse goes no
 * further. */
static bool survey_file(gb_reader *reader, jxl_file *file) {
    reader->frame_count = 0;
    if (!start_reading(reader, file,
                       JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME | JXL_DEC_BOX))
        return false;
    for (JxlDecoderStatus event;
         (event = gb_libjxl.JxlDecoderProcessInput(file->decoder)) != JXL_DEC_SUCCESS;) {
        if (!take_event(reader, file, event))
            return reader->frame_count > 0 && gb_reader_tolerates(reader);
        if (reader->memory_needed > reader->settings.max_memory) {
            reader->frame_count = 1;
            return true;
        }
    }
    return (reader->frame_count > 0 || check(reader, JXL_DEC_ERROR)) && end_box(reader, file);
}

/* ---- The frames ---- */

static bool open_file(gb_reader *reader, jxl_file *file) {
    gb_error *error = reader->input->error;
    if (!gb_libjxl_open(error))
        return false;
    file->bytes = (gb_input_next(reader->input)[0] == 0 ? gb_hold_boxes : gb_reader_hold_file)(reader);
    if (!file->bytes.data || !gb_jxl_start_threads(&file->threads, reader->settings.threads, error))
        return false;
    file->decoder = gb_libjxl.JxlDecoderCreate(NULL);
    if (!file->decoder)
        return gb_fail_memory(error);
    if (!survey_file(reader, file))
        return false;
    bytes_in_box(file);
    gb_reader_overrule_orientation(reader, GB_UPRIGHT);
    reader->picture.animation.is_set = reader->frame_count > 1;
    reader->format_name = "jxl";
    return start_reading(reader, file, JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME | JXL_DEC_FULL_IMAGE);
}

static bool ask_for_light(gb_reader *reader, jxl_file *file) {
    const gb_picture *picture = &reader->picture;
    const gb_picture light = {
        .channels = picture->channels, .type = GPUBLUR_F32, .colour = gb_colour_of_light(NULL)};
    JxlColorEncoding encoding;
    gb_libjxl.JxlColorEncodingSetToLinearSRGB(&encoding, gb_picture_is_grey(picture));
    file->to_profile = gb_transform_open(&light, picture, reader->input->error);
    return file->to_profile &&
           check(reader, gb_libjxl.JxlDecoderSetPreferredColorProfile(file->decoder, &encoding));
}

static bool reach(gb_reader *reader, jxl_file *file, JxlDecoderStatus wanted) {
    JxlDecoderStatus event = gb_libjxl.JxlDecoderProcessInput(file->decoder);
    if (event == JXL_DEC_COLOR_ENCODING) {
        if (!file->info.uses_original_profile && !file->has_codes && !ask_for_light(reader, file))
            return false;
        event = gb_libjxl.JxlDecoderProcessInput(file->decoder);
    }
    return event == wanted || check(reader, event == JXL_DEC_SUCCESS ? JXL_DEC_ERROR : event);
}

static bool open_frame(gb_reader *reader) {
    jxl_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (file->frames_opened++ == 0 && !open_file(reader, file)))
        return false;
    if (reader->memory_needed > reader->settings.max_memory)
        return true;
    JxlFrameHeader header;
    if (!reach(reader, file, JXL_DEC_FRAME) ||
        !check(reader, gb_libjxl.JxlDecoderGetFrameHeader(file->decoder, &header)))
        return false;
    const JxlAnimationHeader *clock = &file->info.animation;
    reader->picture.animation.seconds =
        clock->tps_numerator ? (double)header.duration * clock->tps_denominator / clock->tps_numerator : 0;
    return true;
}

static void take_light(void *handle, size_t x, size_t y, size_t count, const void *pixels) {
    const gb_reader *reader = handle;
    const jxl_file *file = reader->state;
    gb_transform_run(file->to_profile, pixels,
                     file->pixels.data + y * gb_picture_row_bytes(&reader->picture) +
                         x * gb_picture_pixel_bytes(&reader->picture),
                     count);
}

static gb_rows decode(gb_reader *reader) {
    jxl_file *file = reader->state;
    const gb_picture *picture = &reader->picture;
    JxlPixelFormat format = gb_jxl_pixel_format(picture);
    format.data_type = file->to_profile ? JXL_TYPE_FLOAT : format.data_type;
    const bool decoded =
        gb_buffer_reserve(&file->pixels, gb_picture_bytes(picture), reader->input->error) &&
        reach(reader, file, JXL_DEC_NEED_IMAGE_OUT_BUFFER) &&
        check(reader, file->to_profile ? gb_libjxl.JxlDecoderSetImageOutCallback(file->decoder, &format,
                                                                                 take_light, reader)
                                       : gb_libjxl.JxlDecoderSetImageOutBuffer(
                                             file->decoder, &format, file->pixels.data, file->pixels.size)) &&
        reach(reader, file, JXL_DEC_FULL_IMAGE);
    return (gb_rows){decoded ? file->pixels.data : NULL, gb_picture_row_bytes(picture)};
}

static bool has_more(gb_reader *reader) {
    return ((const jxl_file *)reader->state)->frames_opened < reader->frame_count;
}

static void close_file(gb_reader *reader) {
    jxl_file *file = reader->state;
    if (file->decoder)
        gb_libjxl.JxlDecoderDestroy(file->decoder);
    gb_jxl_stop_threads(&file->threads);
    gb_transform_close(file->to_profile);
    gb_buffer_free(&file->box);
    gb_buffer_free(&file->pixels);
}

const gb_decoder gb_jxl_decoder = {.open = open_frame,
                                   .decode = decode,
                                   .has_more = has_more,
                                   .close = close_file,
                                   .frames_are_alike = true};
