/* Writes TIFF. Each band is deflated on its own thread and becomes one strip. */
#include <stdio.h>
#include <tiff.h>

#include "base/byte_order.h"
#include "tool/formats/deflate.h"
#include "tool/formats/samples.h"
#include "tool/formats/storage.h"
#include "tool/formats/tiff/directory.h"
#include "tool/formats/writer.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/layout.h"

/* Pixels that do not shrink at all still leave room for everything else within 32-bit offsets. */
static const double CLASSIC_LIMIT = 4e9;

typedef struct tiff_file {
    gb_tiff_output tiff;
    size_t strips;
    gb_buffer offsets, sizes, sample_tags;
    gb_buffer layout, xmp, iptc;
    bool is_imagej_stack;
} tiff_file;

static size_t sample_bytes(const gb_picture *picture) {
    return picture->storage ? gb_storage_bytes(picture->storage) : (size_t)1 << picture->type;
}

static size_t samples_per_pixel(const gb_picture *picture) {
    return (size_t)picture->channels + (size_t)picture->extra_count;
}

static size_t stored_row_bytes(const gb_picture *picture) {
    return gb_picture_row_samples(picture) * sample_bytes(picture);
}

static int sample_format(const gb_picture *picture) {
    if (picture->type != GPUBLUR_F32 || picture->storage == GB_UINT32)
        return SAMPLEFORMAT_UINT;
    return picture->storage && picture->storage < GB_UINT32 ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP;
}

static void free_metadata(tiff_file *file) {
    gb_buffer_free(&file->layout);
    gb_buffer_free(&file->xmp);
    gb_buffer_free(&file->iptc);
}

static bool prepare_metadata(gb_writer *writer, tiff_file *file) {
    const gb_picture *picture = &writer->picture;
    gb_error *error = writer->output->error;
    free_metadata(file);
    gb_buffer_free(&writer->exif);
    if (!gb_layout_write(&file->layout, picture, writer->has_all_frames, error))
        return false;
    const gb_layout_kind kind = gb_layout_kind_of(picture->layout.text);
    file->is_imagej_stack |= kind == GB_IMAGEJ && writer->frame_count > 1;
    if (file->layout.size == 0 && (kind == GB_OME || (kind == GB_TIFFFILE && writer->frame_count > 1)))
        writer->warning = "the description of its layout cannot be kept true, and is dropped";
    return gb_exif_write(&writer->exif, picture, (gb_exif_needs){.resolution = true, .little_endian = true},
                         error) &&
           gb_xmp_write(&file->xmp, (gb_bytes){0}, picture, GB_WITHOUT_IPTC, error) &&
           gb_iptc_write(&file->iptc, picture, GB_BARE, error);
}

static bool open_page(gb_writer *writer) {
    gb_error *error = writer->output->error;
    tiff_file *file = gb_allocate_once(&writer->state, sizeof *file, error);
    if (!file)
        return false;
    /* An EXR's channels may differ in type, and a TIFF's may not. */
    gb_picture *picture = &writer->picture;
    for (int i = 0; i < picture->extra_count; i++)
        if (picture->extras[i].storage != picture->storage)
            picture->storage = GB_AS_FILTERED;
    if (samples_per_pixel(picture) > UINT16_MAX)
        return gb_fail_file(error, "TIFF holds at most %d channels; write EXR instead", UINT16_MAX);
    const size_t page_bytes = stored_row_bytes(picture) * (size_t)picture->height;
    if (!file->tiff.output)
        file->tiff =
            (gb_tiff_output){writer->output, .big = (double)page_bytes * writer->frame_count > CLASSIC_LIMIT};
    writer->band_rows = gb_band_rows(&writer->picture, 1);
    file->strips = (size_t)gb_ceil_div(writer->picture.height, writer->band_rows);
    return prepare_metadata(writer, file);
}

/* ---- Strips ---- */

/* ImageJ takes the pages of an uncompressed stack to lie end to end, where ours have their directories
 * between. So they are deflated even at level 0, which only stores them. */
static bool is_deflated(const gb_writer *writer) {
    return writer->settings.compression > 0 || ((const tiff_file *)writer->state)->is_imagej_stack;
}

static bool is_predicted(const gb_writer *writer) {
    return writer->settings.compression > 0 && sample_format(&writer->picture) != SAMPLEFORMAT_IEEEFP;
}

/* TIFF's horizontal predictor: each sample less the one a pixel before. */
static void predict_row(unsigned char *restrict out, const unsigned char *restrict in,
                        const gb_picture *picture) {
    const size_t step = samples_per_pixel(picture), count = gb_picture_row_samples(picture);
    memcpy(out, in, step * sample_bytes(picture));
    if (sample_bytes(picture) == 1)
        for (size_t i = step; i < count; i++)
            out[i] = (uint8_t)(in[i] - in[i - step]);
    else if (sample_bytes(picture) == 2)
        for (size_t i = step; i < count; i++)
            ((uint16_t *)out)[i] = (uint16_t)(((const uint16_t *)in)[i] - ((const uint16_t *)in)[i - step]);
    else
        for (size_t i = step; i < count; i++)
            ((uint32_t *)out)[i] = ((const uint32_t *)in)[i] - ((const uint32_t *)in)[i - step];
}

/* With the extra channels among the pixels, and in the file's type. */
static void store_row(unsigned char *out, unsigned char *row, const gb_picture *picture) {
    const size_t step = samples_per_pixel(picture), width = (size_t)picture->width;
    for (int c = 0; c < (int)step; c++) {
        const size_t first = gb_picture_sample_index(picture, 0, c),
                     from_step = c < picture->channels ? (size_t)picture->channels : 1;
        if (picture->type == GPUBLUR_F32)
            gb_narrow((gb_samples){out + (size_t)c * sample_bytes(picture), step},
                      (gb_samples){(float *)row + first, from_step}, width, picture->storage,
                      &picture->nodata);
        else
            for (size_t x = 0; x < width; x++)
                gb_put_sample(out, x * step + (size_t)c, picture->type,
                              gb_get_sample(row, first + x * from_step, picture->type));
    }
}

static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    const gb_picture *picture = &writer->picture;
    const bool is_rearranged = picture->storage || picture->extra_count > 0;
    const size_t work_bytes = gb_align(gb_deflate_work_bytes()), row_bytes = stored_row_bytes(picture);
    gb_bytes rows = {gb_band_pack(writer, band).data, row_bytes * (size_t)band->count};
    if (picture->cmyk)
        gb_invert_rows(band->rows, band->count, picture);
    if (!gb_buffer_reserve(&band->scratch, work_bytes + (1 + is_rearranged) * gb_align(rows.size), error))
        return false;
    unsigned char *predicted = band->scratch.data + work_bytes, *rearranged = predicted + gb_align(rows.size);
    for (size_t y = 0; is_rearranged && y < (size_t)band->count; y++)
        store_row(rearranged + y * row_bytes, band->rows + y * gb_picture_row_bytes(picture), picture);
    rows.data = is_rearranged ? rearranged : rows.data;
    band->encoded = rows;
    if (!is_deflated(writer))
        return true;
    if (!gb_buffer_reserve(&band->storage, gb_zlib_bound(rows.size), error))
        return false;
    if (is_predicted(writer)) {
        for (size_t at = 0; at < rows.size; at += row_bytes)
            predict_row(predicted + at, rows.data + at, picture);
        rows.data = predicted;
    }
    const size_t size = gb_zlib_compress(&(gb_deflate_piece){rows, true, writer->settings.compression,
                                                             band->scratch.data, band->storage.data});
    band->encoded = (gb_bytes){band->storage.data, size};
    return size > 0 || gb_fail_memory(error);
}

/* ---- Directories ---- */

static gb_tiff_tag short_tag(int tag, int value) {
    return (gb_tiff_tag){tag, TIFF_SHORT, 1, .number = (uint64_t)value};
}

static gb_tiff_tag long_tag(int tag, int value) {
    return (gb_tiff_tag){tag, TIFF_LONG, 1, .number = (uint64_t)value};
}

static gb_tiff_tag shorts_tag(int tag, const uint16_t *values, size_t count) {
    return (gb_tiff_tag){tag, TIFF_SHORT, count,
                         .values = {(const unsigned char *)values, count * sizeof *values}};
}

static int photometric(const gb_picture *picture) {
    return picture->cmyk                 ? PHOTOMETRIC_SEPARATED
           : gb_picture_is_grey(picture) ? PHOTOMETRIC_MINISBLACK
                                         : PHOTOMETRIC_RGB;
}

static int extra_sample(const gb_picture *picture) {
    return picture->extra_is_data   ? EXTRASAMPLE_UNSPECIFIED
           : picture->premultiplied ? EXTRASAMPLE_ASSOCALPHA
                                    : EXTRASAMPLE_UNASSALPHA;
}

/* Returns how many tags it added: none if there are no values. */
static size_t add_bytes(gb_tiff_tag *tags, int tag, int type, const void *values, size_t size) {
    if (size > 0)
        *tags = (gb_tiff_tag){tag, type, type == TIFF_LONG ? size / 4 : size, .values = {values, size}};
    return size > 0;
}

/* The bits of each sample, then the format of each, then the kind of each beyond the colours. */
static size_t describe_samples(uint16_t *values, const gb_picture *picture) {
    const size_t samples = samples_per_pixel(picture);
    for (size_t i = 0; i < samples; i++) {
        values[i] = (uint16_t)(8 * sample_bytes(picture));
        values[samples + i] = (uint16_t)sample_format(picture);
    }
    size_t extras = 0;
    if (gb_picture_has_alpha(picture))
        values[2 * samples + extras++] = (uint16_t)extra_sample(picture);
    for (int i = 0; i < picture->extra_count; i++)
        values[2 * samples + extras++] = (uint16_t)picture->extras[i].tiff_kind;
    return extras;
}

/* Orientation and resolution come with the EXIF data. */
static bool write_tags(const gb_writer *writer, tiff_file *file) {
    enum {
        ALWAYS = 11,
        OPTIONAL = 7
    };
    const gb_picture *picture = &writer->picture;
    const size_t samples = samples_per_pixel(picture);
    if (!gb_buffer_reserve(&file->sample_tags, 3 * samples * sizeof(uint16_t), writer->output->error))
        return false;
    uint16_t *values = (uint16_t *)file->sample_tags.data;
    const size_t extras = describe_samples(values, picture);
    gb_tiff_tag tags[ALWAYS + OPTIONAL] = {
        long_tag(TIFFTAG_IMAGEWIDTH, picture->width),
        long_tag(TIFFTAG_IMAGELENGTH, picture->height),
        shorts_tag(TIFFTAG_BITSPERSAMPLE, values, samples),
        short_tag(TIFFTAG_COMPRESSION, is_deflated(writer) ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE),
        short_tag(TIFFTAG_PHOTOMETRIC, photometric(picture)),
        gb_tiff_offsets(&file->tiff, TIFFTAG_STRIPOFFSETS, file->offsets.data, file->strips),
        short_tag(TIFFTAG_SAMPLESPERPIXEL, (int)samples),
        long_tag(TIFFTAG_ROWSPERSTRIP, writer->band_rows),
        gb_tiff_offsets(&file->tiff, TIFFTAG_STRIPBYTECOUNTS, file->sizes.data, file->strips),
        short_tag(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG),
        shorts_tag(TIFFTAG_SAMPLEFORMAT, values + samples, samples)};
    size_t count = ALWAYS;
    if (is_predicted(writer))
        tags[count++] = short_tag(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (extras > 0)
        tags[count++] = shorts_tag(TIFFTAG_EXTRASAMPLES, values + 2 * samples, extras);
    char nodata[32];
    snprintf(nodata, sizeof nodata, "%.17g",
             picture->storage ? picture->nodata.stored : picture->nodata.value);
    count += add_bytes(tags + count, GB_TAG_NODATA, TIFF_ASCII, nodata,
                       picture->nodata.is_set ? strlen(nodata) + 1 : 0);
    count += add_bytes(tags + count, TIFFTAG_ICCPROFILE, TIFF_UNDEFINED, picture->colour.profile.data,
                       picture->colour.profile.size);
    count +=
        add_bytes(tags + count, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, file->layout.data, file->layout.size);
    count += add_bytes(tags + count, TIFFTAG_XMLPACKET, TIFF_BYTE, file->xmp.data, file->xmp.size);
    count += add_bytes(tags + count, TIFFTAG_RICHTIFFIPTC, TIFF_LONG, file->iptc.data, file->iptc.size);
    return gb_tiff_write_page(&file->tiff, tags, count, (gb_bytes){writer->exif.data, writer->exif.size});
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    tiff_file *file = writer->state;
    const size_t wide = gb_tiff_offset_bytes(&file->tiff), strip = (size_t)(band->first / writer->band_rows);
    if ((file->tiff.size == 0 && !gb_tiff_begin(&file->tiff)) ||
        !gb_buffer_reserve(&file->offsets, file->strips * wide, writer->output->error) ||
        !gb_buffer_reserve(&file->sizes, file->strips * wide, writer->output->error))
        return false;
    memcpy(file->offsets.data + strip * wide, &file->tiff.size, wide);
    memcpy(file->sizes.data + strip * wide, &(uint64_t){band->encoded.size}, wide);
    return gb_tiff_append(&file->tiff, band->encoded) &&
           (!gb_band_is_last(writer, band) || write_tags(writer, file));
}

static void close_file(gb_writer *writer) {
    tiff_file *file = writer->state;
    gb_buffer_free(&file->offsets);
    gb_buffer_free(&file->sizes);
    gb_buffer_free(&file->sample_tags);
    free_metadata(file);
}

const gb_encoder gb_tiff_encoder = {
    .open = open_page, .encode = encode, .write = write_band, .close = close_file};
