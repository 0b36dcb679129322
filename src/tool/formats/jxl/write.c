/* Writes JPEG XL. libjxl has to know whether a frame is the last, so each is coded once the next has come. */
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "tool/formats/jxl/colour.h"
#include "tool/formats/storage.h"
#include "tool/formats/writer.h"
#include "tool/metadata/colour.h"

typedef struct jxl_file {
    JxlEncoder *encoder;
    JxlEncoderFrameSettings *settings;
    gb_jxl_threads threads;
} jxl_file;

static bool check(gb_writer *writer, JxlEncoderStatus status) {
    return status == JXL_ENC_SUCCESS ||
           gb_fail_file(writer->output->error, "libjxl cannot encode this picture; choose another --format");
}

static bool open_frame(gb_writer *writer) {
    enum {
        BYTES_PER_SAMPLE = 24,
        SLOW_BYTES_PER_SAMPLE = 64,
        COST_BESIDE_READING = 3
    };
    const gb_picture *picture = &writer->picture;
    writer->band_rows = gb_band_rows(picture, 1);
    writer->memory_needed = gb_picture_bytes(picture) +
                            gb_picture_pixels(picture) * (3U + gb_picture_has_alpha(picture)) *
                                (writer->settings.compression > 2 ? SLOW_BYTES_PER_SAMPLE : BYTES_PER_SAMPLE);
    gb_meter_weigh(writer->meter, GB_WRITING, COST_BESIDE_READING);
    return gb_libjxl_open(writer->output->error) &&
           gb_allocate_once(&writer->state, sizeof(jxl_file), writer->output->error);
}

static bool set_basic_info(gb_writer *writer, JxlEncoder *encoder) {
    const gb_picture *picture = &writer->picture;
    const bool has_alpha = gb_picture_has_alpha(picture), is_half = picture->storage == GB_FLOAT16;
    JxlBasicInfo info;
    gb_libjxl.JxlEncoderInitBasicInfo(&info);
    info.xsize = (uint32_t)picture->width;
    info.ysize = (uint32_t)picture->height;
    info.bits_per_sample = is_half                ? 16
                           : picture->coding.bits ? (uint32_t)picture->coding.bits
                                                  : 8U << picture->type;
    info.exponent_bits_per_sample = is_half ? 5 : picture->type == GPUBLUR_F32 ? 8 : 0;
    info.num_color_channels = (uint32_t)picture->channels - has_alpha;
    info.num_extra_channels = has_alpha;
    info.alpha_bits = has_alpha * info.bits_per_sample;
    info.alpha_exponent_bits = has_alpha * info.exponent_bits_per_sample;
    info.uses_original_profile = gb_writes_losslessly(writer);
    if (gb_colour_is_hdr(&picture->colour))
        info.intensity_target = gb_colour_light_levels(&picture->colour).brightest;
    info.have_animation = picture->animation.is_set;
    info.animation = (JxlAnimationHeader){GB_TICKS_PER_SECOND, 1, (uint32_t)picture->animation.plays, false};
    return check(writer, gb_libjxl.JxlEncoderSetBasicInfo(encoder, &info));
}

static bool set_colour(gb_writer *writer, JxlEncoder *encoder) {
    const gb_colour *colour = &writer->picture.colour;
    if (colour->profile.size > 0 && !colour->is_light && !gb_colour_is_hdr(colour))
        return check(writer,
                     gb_libjxl.JxlEncoderSetICCProfile(encoder, colour->profile.data, colour->profile.size));
    JxlColorEncoding encoding;
    return (gb_colour_to_jxl(&encoding, &writer->picture) ||
            gb_fail_file(writer->output->error,
                         "JPEG XL cannot describe its colour space; write AVIF or PNG instead")) &&
           check(writer, gb_libjxl.JxlEncoderSetColorEncoding(encoder, &encoding));
}

/* EXIF follows the offset of its header, which is 0. */
static bool add_metadata(gb_writer *writer, JxlEncoder *encoder) {
    enum {
        OFFSET_BYTES = 4
    };
    gb_buffer exif = {0};
    if (!gb_prepare_metadata(writer) ||
        !gb_buffer_reserve(&exif, OFFSET_BYTES + writer->exif.size, writer->output->error))
        return false;
    memset(exif.data, 0, OFFSET_BYTES);
    if (writer->exif.size > 0)
        memcpy(exif.data + OFFSET_BYTES, writer->exif.data, writer->exif.size);
    const bool added =
        (writer->exif.size + writer->xmp.size == 0 || check(writer, gb_libjxl.JxlEncoderUseBoxes(encoder))) &&
        (writer->exif.size == 0 ||
         check(writer, gb_libjxl.JxlEncoderAddBox(encoder, "Exif", exif.data, exif.size, false))) &&
        (writer->xmp.size == 0 || check(writer, gb_libjxl.JxlEncoderAddBox(encoder, "xml ", writer->xmp.data,
                                                                           writer->xmp.size, false)));
    gb_buffer_free(&exif);
    return added;
}

/* As cjxl has it: 90 is a distance of 1, at which no loss is meant to be seen. */
static float distance_of(int quality) {
    const float q = (float)quality;
    return quality >= 30 ? 0.1F + (100 - q) * 0.09F : 53.0F / 3000 * q * q - 23.0F / 20 * q + 25;
}

static bool set_option(gb_writer *writer, jxl_file *file, JxlEncoderFrameSettingId option, int value) {
    return check(writer, gb_libjxl.JxlEncoderFrameSettingsSetOption(file->settings, option, value));
}

static bool has_negative_floats(const gb_writer *writer) {
    const gb_picture *picture = &writer->picture;
    const float *samples = (const float *)writer->frame.data;
    bool any = false;
    for (size_t i = 0;
         picture->type == GPUBLUR_F32 && !picture->storage && i < gb_picture_bytes(picture) / sizeof *samples;
         i++)
        any |= signbit(samples[i]) != 0;
    return any;
}

/* Lossless floats are coded as the integers of their bits. With both signs, a difference of those overflows,
 * and libjxl then fails or writes other values. So none is taken, which it allows from an effort of 4. */
static bool set_coding(gb_writer *writer, jxl_file *file) {
    const int quality = writer->settings.quality, level = writer->settings.compression,
              effort = level ? gb_min(level + 2, 9) : 1;
    file->settings = gb_libjxl.JxlEncoderFrameSettingsCreate(file->encoder, NULL);
    if (!set_option(writer, file, JXL_ENC_FRAME_SETTING_EFFORT, effort))
        return false;
    if (!gb_writes_losslessly(writer))
        return check(writer, gb_libjxl.JxlEncoderSetFrameDistance(
                                 file->settings, distance_of(quality ? quality : GB_DEFAULT_QUALITY)));
    return check(writer, gb_libjxl.JxlEncoderSetFrameLossless(file->settings, true)) &&
           (!has_negative_floats(writer) ||
            (set_option(writer, file, JXL_ENC_FRAME_SETTING_EFFORT, 4) &&
             set_option(writer, file, JXL_ENC_FRAME_SETTING_MODULAR_PREDICTOR, 0) &&
             set_option(writer, file, JXL_ENC_FRAME_SETTING_PALETTE_COLORS, 0)));
}

static bool begin_file(gb_writer *writer, jxl_file *file) {
    file->encoder = gb_libjxl.JxlEncoderCreate(NULL);
    return (file->encoder || gb_fail_memory(writer->output->error)) &&
           gb_jxl_start_threads(&file->threads, writer->threads, writer->output->error) &&
           check(writer, gb_libjxl.JxlEncoderSetParallelRunner(file->encoder, gb_jxl_run, &file->threads)) &&
           add_metadata(writer, file->encoder) && set_basic_info(writer, file->encoder) &&
           set_colour(writer, file->encoder);
}

static bool code_what_waits(gb_writer *writer, jxl_file *file) {
    JxlEncoderStatus status = JXL_ENC_NEED_MORE_OUTPUT;
    while (status == JXL_ENC_NEED_MORE_OUTPUT) {
        uint8_t bytes[1 << 16], *next = bytes;
        status = gb_libjxl.JxlEncoderProcessOutput(file->encoder, &next, &(size_t){sizeof bytes});
        if (!gb_output_write(writer->output, bytes, (size_t)(next - bytes)))
            return false;
    }
    return check(writer, status);
}

static bool add_frame(gb_writer *writer, jxl_file *file) {
    const gb_picture *picture = &writer->picture;
    if (!(file->encoder ? code_what_waits : begin_file)(writer, file) || !set_coding(writer, file))
        return false;
    JxlPixelFormat format = gb_jxl_pixel_format(picture);
    if (picture->storage == GB_FLOAT16) {
        format.data_type = JXL_TYPE_FLOAT16;
        gb_narrow((gb_samples){writer->frame.data, 1}, (gb_samples){writer->frame.data, 1},
                  gb_picture_bytes(picture) / sizeof(float), GB_FLOAT16, &(gb_nodata){0});
    }
    JxlFrameHeader header;
    gb_libjxl.JxlEncoderInitFrameHeader(&header);
    header.duration = picture->animation.is_set ? gb_frame_ticks(writer) : 0;
    const bool added = check(writer, gb_libjxl.JxlEncoderSetFrameHeader(file->settings, &header)) &&
                       check(writer, gb_libjxl.JxlEncoderAddImageFrame(
                                         file->settings, &format, writer->frame.data,
                                         gb_picture_bytes(picture) >> (picture->storage == GB_FLOAT16)));
    gb_buffer_free(&writer->frame);
    return added;
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    return gb_collect_band(writer, band) &&
           (!gb_band_is_last(writer, band) || add_frame(writer, writer->state));
}

static bool finish(gb_writer *writer) {
    jxl_file *file = writer->state;
    gb_libjxl.JxlEncoderCloseInput(file->encoder);
    const bool written = code_what_waits(writer, file);
    gb_meter_set(writer->meter, GB_WRITING, 1);
    return written;
}

static void close_file(gb_writer *writer) {
    jxl_file *file = writer->state;
    if (file->encoder)
        gb_libjxl.JxlEncoderDestroy(file->encoder);
    gb_jxl_stop_threads(&file->threads);
}

const gb_encoder gb_jxl_encoder = {open_frame, gb_pack_band, write_band,
                                   finish,     close_file,   .reports_progress = true};
