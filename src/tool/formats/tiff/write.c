/* Writes TIFF. Each band is deflated on its own thread and becomes one strip. */
#include <stdio.h>
#include <tiff.h>

#include "base/byte_order.h"
#include "tool/formats/deflate.h"
#include "tool/formats/samples.h"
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
    gb_buffer offsets, sizes;
    gb_buffer layout, xmp, iptc;
    bool is_imagej_stack;
} tiff_file;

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
    const size_t page_bytes = gb_picture_bytes(&writer->picture);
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
    return writer->settings.compression > 0 && writer->picture.type != GPUBLUR_F32;
}

/* TIFF's horizontal predictor: each sample less the one a pixel before. */
static void predict_row(unsigned char *restrict out, const unsigned char *restrict in,
                        const gb_picture *picture) {
    const size_t step = (size_t)picture->channels, count = step * (size_t)picture->width;
    memcpy(out, in, step << picture->type);
    if (picture->type == GPUBLUR_U8)
        for (size_t i = step; i < count; i++)
            out[i] = (uint8_t)(in[i] - in[i - step]);
    else
        for (size_t i = step; i < count; i++)
            ((uint16_t *)out)[i] = (uint16_t)(((const uint16_t *)in)[i] - ((const uint16_t *)in)[i - step]);
}

static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    const gb_picture *picture = &writer->picture;
    gb_bytes rows = band->encoded = gb_band_pack(writer, band);
    if (picture->cmyk)
        gb_invert_rows(band->rows, band->count, picture);
    if (!is_deflated(writer))
        return true;
    const size_t work_bytes = gb_align(gb_deflate_work_bytes()), row_bytes = gb_picture_row_bytes(picture);
    if (!gb_buffer_reserve(&band->scratch, work_bytes + rows.size, error) ||
        !gb_buffer_reserve(&band->storage,
                           GB_ZLIB_HEADER_BYTES + gb_deflate_bound(rows.size) + sizeof(uint32_t), error))
        return false;
    if (is_predicted(writer)) {
        for (size_t at = 0; at < rows.size; at += row_bytes)
            predict_row(band->scratch.data + work_bytes + at, rows.data + at, picture);
        rows.data = band->scratch.data + work_bytes;
    }
    unsigned char *out = mempcpy(band->storage.data, GB_ZLIB_HEADER, GB_ZLIB_HEADER_BYTES);
    const size_t size =
        gb_deflate(&(gb_deflate_piece){rows, true, writer->settings.compression, band->scratch.data, out});
    gb_put_be32(out + size, gb_adler32(1, rows));
    band->encoded = (gb_bytes){band->storage.data, GB_ZLIB_HEADER_BYTES + size + sizeof(uint32_t)};
    return size > 0 || gb_fail_memory(error);
}

/* ---- Directories ---- */

static gb_tiff_tag short_tag(int tag, int value) {
    return (gb_tiff_tag){tag, TIFF_SHORT, 1, .number = (uint64_t)value};
}

static gb_tiff_tag long_tag(int tag, int value) {
    return (gb_tiff_tag){tag, TIFF_LONG, 1, .number = (uint64_t)value};
}

static gb_tiff_tag tag_for_each_channel(int tag, const uint16_t *values, const gb_picture *picture) {
    const size_t count = (size_t)picture->channels;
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

/* Orientation and resolution come with the EXIF data. */
static bool write_tags(const gb_writer *writer, tiff_file *file) {
    enum {
        ALWAYS = 11,
        OPTIONAL = 7
    };
    const gb_picture *picture = &writer->picture;
    const uint16_t bits = (uint16_t)(8 << picture->type),
                   kind = picture->type == GPUBLUR_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
    gb_tiff_tag tags[ALWAYS + OPTIONAL] = {
        long_tag(TIFFTAG_IMAGEWIDTH, picture->width),
        long_tag(TIFFTAG_IMAGELENGTH, picture->height),
        tag_for_each_channel(TIFFTAG_BITSPERSAMPLE, (uint16_t[]){bits, bits, bits, bits}, picture),
        short_tag(TIFFTAG_COMPRESSION, is_deflated(writer) ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE),
        short_tag(TIFFTAG_PHOTOMETRIC, photometric(picture)),
        gb_tiff_offsets(&file->tiff, TIFFTAG_STRIPOFFSETS, file->offsets.data, file->strips),
        short_tag(TIFFTAG_SAMPLESPERPIXEL, picture->channels),
        long_tag(TIFFTAG_ROWSPERSTRIP, writer->band_rows),
        gb_tiff_offsets(&file->tiff, TIFFTAG_STRIPBYTECOUNTS, file->sizes.data, file->strips),
        short_tag(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG),
        tag_for_each_channel(TIFFTAG_SAMPLEFORMAT, (uint16_t[]){kind, kind, kind, kind}, picture)};
    size_t count = ALWAYS;
    if (is_predicted(writer))
        tags[count++] = short_tag(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (gb_picture_has_alpha(picture))
        tags[count++] = short_tag(TIFFTAG_EXTRASAMPLES, extra_sample(picture));
    char nodata[32];
    snprintf(nodata, sizeof nodata, "%.17g", picture->nodata.value);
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
    free_metadata(file);
}

const gb_encoder gb_tiff_encoder = {
    .open = open_page, .encode = encode, .write = write_band, .close = close_file};
