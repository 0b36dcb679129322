/* Writes BMP, from the bottom up, since not every program reads the other order. */
#include <math.h>
#include <string.h>

#include "tool/formats/bmp/header.h"
#include "tool/formats/writer.h"

enum {
    GREYS = 256
};

static size_t stored_row_bytes(const gb_picture *picture) {
    return gb_bmp_row_bytes(picture->width, 8 * picture->channels);
}

/* Only alpha needs more than the oldest header. */
static size_t header_bytes(const gb_picture *picture) {
    return GB_BMP_FILE_HEAD + (picture->channels == 4 ? GB_BMP_V5_HEADER : GB_BMP_INFO_HEADER);
}

static size_t pixels_at(const gb_picture *picture) {
    return header_bytes(picture) + (picture->channels == 1 ? GREYS * sizeof(uint32_t) : 0);
}

static size_t file_bytes(const gb_picture *picture) {
    return pixels_at(picture) + stored_row_bytes(picture) * (size_t)picture->height;
}

static bool open_file(gb_writer *writer) {
    writer->band_rows = gb_band_rows(&writer->picture, 1);
    if (!gb_prepare_metadata(writer))
        return false;
    writer->warning =
        writer->xmp.size > 0 ? "its rights and captions are dropped, since BMP has no place for them" : NULL;
    return file_bytes(&writer->picture) <= UINT32_MAX ||
           gb_fail_file(writer->output->error, "BMP holds at most 4 GB; write TIFF or PNG instead");
}

static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    const gb_picture *picture = &writer->picture;
    const size_t size = stored_row_bytes(picture), used = gb_picture_row_bytes(picture),
                 step = (size_t)picture->channels;
    if (!gb_buffer_reserve(&band->storage, size * (size_t)band->count, error))
        return false;
    band->encoded = (gb_bytes){band->storage.data, size * (size_t)band->count};
    for (size_t y = 0; y < (size_t)band->count; y++) {
        const unsigned char *in = band->rows + y * band->stride;
        unsigned char *out = band->storage.data + ((size_t)band->count - 1 - y) * size;
        memset(mempcpy(out, in, used), 0, size - used);
        for (size_t i = 0; step >= 3 && i < used; i += step) {
            out[i] = in[i + 2];
            out[i + 2] = in[i];
        }
    }
    return true;
}

static int32_t per_metre(double value, gb_unit unit) {
    return (int32_t)fmin(round(value * (unit == GB_PER_INCH         ? 100 / 2.54
                                        : unit == GB_PER_CENTIMETRE ? 100
                                                                    : 0)),
                         INT32_MAX);
}

static bool write_header(gb_output *output, const gb_picture *picture) {
    enum {
        PERCEPTUAL = 4
    };
    const gb_resolution *resolution = &picture->resolution;
    const gb_bmp_header header = {
        .signature = {'B', 'M'},
        .file_size = (uint32_t)file_bytes(picture),
        .pixels_at = (uint32_t)pixels_at(picture),
        .header_size = (uint32_t)(header_bytes(picture) - GB_BMP_FILE_HEAD),
        .width = picture->width,
        .height = picture->height,
        .planes = 1,
        .bits = (uint16_t)(8 * picture->channels),
        .compression = picture->channels == 4 ? GB_BMP_MASKS : GB_BMP_PLAIN,
        .pixels_size = (uint32_t)(file_bytes(picture) - pixels_at(picture)),
        .per_metre = {per_metre(resolution->x, resolution->unit), per_metre(resolution->y, resolution->unit)},
        .masks = {0xff0000, 0xff00, 0xff, 0xff000000},
        .colour_space = {'B', 'G', 'R', 's'},
        .intent = PERCEPTUAL};
    uint32_t greys[GREYS];
    for (uint32_t i = 0; i < GREYS; i++)
        greys[i] = i * 0x010101;
    gb_output_make_seekable(output);
    return gb_output_write(output, &header, header_bytes(picture)) &&
           gb_output_write(output, greys, pixels_at(picture) - header_bytes(picture));
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    const gb_picture *picture = &writer->picture;
    const size_t rows_below = (size_t)(picture->height - band->first - band->count);
    return (band->first > 0 || write_header(writer->output, picture)) &&
           gb_output_patch(writer->output, pixels_at(picture) + rows_below * stored_row_bytes(picture),
                           band->encoded.data, band->encoded.size);
}

const gb_encoder gb_bmp_encoder = {.open = open_file, .encode = encode, .write = write_band};
