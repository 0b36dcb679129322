/* Writes JPEG in parallel. Each band is compressed as an image of its own, with the same tables. A restart
 * marker resets all that one part of a scan passes to the next, so with the restart interval set to one
 * band, the bands' scans join into a single standard one. */
#include <string.h>

#include "base/numbers.h"
#include "tool/formats/jpeg/compressor.h"
#include "tool/formats/jpeg/metadata.h"

enum {
    FULL_CHROMA_FROM_QUALITY = 90,
    MAX_INTERVAL = 65535
};
enum {
    MARKER_BYTES = 2
};

typedef struct band_to_compress {
    const gb_writer *writer;
    const gb_band *band;
} band_to_compress;

static int quality(const gb_writer *writer) {
    return writer->settings.quality ? writer->settings.quality : GB_DEFAULT_QUALITY;
}

bool gb_jpeg_fits_one_scan(const gb_jpeg_style *style) {
    int blocks = 0;
    for (int c = 0; c < style->components; c++)
        blocks += style->sampling[c][0] * style->sampling[c][1];
    return style->components == 1 || blocks <= C_MAX_BLOCKS_IN_MCU;
}

int gb_jpeg_unit(const gb_jpeg_style *style, int axis) {
    int most = 1;
    for (int c = 0; style->components > 1 && c < style->components; c++)
        most = gb_max(most, style->sampling[c][axis]);
    return most * GB_JPEG_BLOCK;
}

static int sampling(const gb_writer *writer, int component, int axis) {
    if (writer->picture.jpeg.components > 1 && gb_jpeg_fits_one_scan(&writer->picture.jpeg))
        return writer->picture.jpeg.sampling[component][axis];
    return component == 0 && writer->picture.channels == 3 && quality(writer) < FULL_CHROMA_FROM_QUALITY ? 2
                                                                                                         : 1;
}

/* The side of a coding unit, in pixels. */
static int unit_side(const gb_writer *writer, int axis) {
    int most = 1;
    for (int c = 0; c < writer->picture.channels; c++)
        most = gb_max(most, sampling(writer, c, axis));
    return most * DCTSIZE;
}

static int units_across(const gb_writer *writer) {
    return gb_ceil_div(writer->picture.width, unit_side(writer, 0));
}

static J_COLOR_SPACE given_colours(const gb_picture *picture) {
    return picture->cmyk ? JCS_CMYK : picture->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
}

static J_COLOR_SPACE stored_colours(const gb_picture *picture) {
    if (picture->jpeg.components > 0)
        return (J_COLOR_SPACE)picture->jpeg.colour_space;
    return picture->channels == 3 ? JCS_YCbCr : given_colours(picture);
}

bool gb_jpeg_has_jfif(const gb_picture *picture) {
    return stored_colours(picture) == JCS_GRAYSCALE || stored_colours(picture) == JCS_YCbCr;
}

static bool open_file(gb_writer *writer) {
    const gb_picture *picture = &writer->picture;
    if (picture->width > JPEG_MAX_DIMENSION || picture->height > JPEG_MAX_DIMENSION)
        return gb_fail_file(writer->output->error, "JPEG holds at most %ld pixels a side; write PNG instead",
                            JPEG_MAX_DIMENSION);
    const int unit_height = unit_side(writer, 1);
    writer->band_rows =
        gb_min(gb_band_rows(picture, unit_height), MAX_INTERVAL / units_across(writer) * unit_height);
    return gb_jpeg_prepare_metadata(writer);
}

static void set_tables(j_compress_ptr info, const gb_writer *writer) {
    const gb_jpeg_style *style = &writer->picture.jpeg;
    const bool as_before = style->has_tables && !writer->settings.quality;
    jpeg_set_quality(info, quality(writer), TRUE);
    jpeg_set_colorspace(info, stored_colours(&writer->picture));
    /* Some programs tell from this marker whether inks are inverted, so its absence is kept too. */
    if (style->colour_space == JCS_CMYK)
        info->write_Adobe_marker = style->adobe_marker;
    for (int c = 0; c < info->num_components; c++) {
        info->comp_info[c].h_samp_factor = sampling(writer, c, 0);
        info->comp_info[c].v_samp_factor = sampling(writer, c, 1);
        if (as_before) {
            info->comp_info[c].quant_tbl_no = style->table_of[c];
            jpeg_add_quant_table(info, style->table_of[c], style->tables[style->table_of[c]], 100, FALSE);
        }
    }
}

static void start(j_compress_ptr info, const gb_writer *writer, int width, int height) {
    info->image_width = (JDIMENSION)width;
    info->image_height = (JDIMENSION)height;
    info->input_components = writer->picture.channels;
    info->in_color_space = given_colours(&writer->picture);
    jpeg_set_defaults(info);
    set_tables(info, writer);
    if (writer->band_rows < writer->picture.height)
        info->restart_interval =
            (unsigned)(units_across(writer) * (writer->band_rows / unit_side(writer, 1)));
    jpeg_start_compress(info, TRUE);
}

static void feed_band(j_compress_ptr info, const void *argument) {
    const gb_writer *writer = ((const band_to_compress *)argument)->writer;
    const gb_band *band = ((const band_to_compress *)argument)->band;
    start(info, writer, writer->picture.width, band->count);
    for (int y = 0; y < band->count; y++)
        jpeg_write_scanlines(info, &(JSAMPROW){band->rows + (size_t)y * band->stride}, 1);
}

/* Gives the frame header the whole image's size, and returns where the scan's data begins. */
static size_t patch_header(unsigned char *file, const gb_picture *picture) {
    for (size_t at = MARKER_BYTES;;) {
        unsigned char *segment = file + at;
        at += MARKER_BYTES + (size_t)(segment[2] << 8 | segment[3]);
        if (segment[1] == GB_START_OF_SCAN)
            return at;
        if (segment[1] == GB_START_OF_FRAME || segment[1] == GB_START_OF_EXTENDED_FRAME) {
            segment[5] = (unsigned char)(picture->height >> 8);
            segment[6] = (unsigned char)picture->height;
            segment[7] = (unsigned char)(picture->width >> 8);
            segment[8] = (unsigned char)picture->width;
        }
    }
}

typedef struct inspection {
    const gb_writer *writer;
    gb_jpeg_inspector *inspect;
    void *argument;
} inspection;

static void feed_one_pixel(j_compress_ptr info, const void *argument) {
    const inspection *asked = argument;
    JSAMPLE pixel[GB_ALIGNMENT] = {0};
    start(info, asked->writer, 1, 1);
    asked->inspect(info, asked->argument);
    jpeg_write_scanlines(info, &(JSAMPROW){pixel}, 1);
}

gb_bytes gb_jpeg_header_for(const gb_writer *writer, gb_buffer *storage, gb_jpeg_inspector *inspect,
                            void *argument, gb_error *error) {
    if (!gb_buffer_reserve(storage, 1024, error) ||
        gb_jpeg_compress(storage, feed_one_pixel, &(inspection){writer, inspect, argument}, error).size == 0)
        return (gb_bytes){0};
    return (gb_bytes){storage->data, patch_header(storage->data, &writer->picture)};
}

static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    if (!gb_buffer_reserve(&band->storage, band->stride * (size_t)band->count / 8 + 1024, error))
        return false;
    const size_t size =
        gb_jpeg_compress(&band->storage, feed_band, &(band_to_compress){writer, band}, error).size;
    if (size == 0)
        return false;
    unsigned char *file = band->storage.data;
    const size_t scan = patch_header(file, &writer->picture);
    if (!gb_band_is_last(writer, band)) /* the end of the image becomes a restart */
        file[size - 1] = (unsigned char)(JPEG_RST0 + band->first / writer->band_rows % 8);
    band->encoded = band->first == 0 ? (gb_bytes){file, size} : (gb_bytes){file + scan, size - scan};
    return true;
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    if (band->first == 0)
        return gb_jpeg_write_with_head(writer, band->encoded);
    return gb_output_write(writer->output, band->encoded.data, band->encoded.size);
}

const gb_encoder gb_jpeg_encoder = {.open = open_file, .encode = encode, .write = write_band};
