/* Writes PNG in parallel. Each band is filtered and deflated on its own and becomes one IDAT chunk, and
 * together the chunks are one standard zlib stream. */
#include <math.h>
#include <zlib.h>

#include "base/byte_order.h"
#include "tool/formats/deflate.h"
#include "tool/formats/png/filters.h"
#include "tool/formats/writer.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"

/* A chunk is its length, its name, the content, and a CRC of the name and the content. */
enum {
    FIELD_BYTES = 4,
    CHUNK_HEAD = 2 * FIELD_BYTES,
    CHUNK_FRAME = 3 * FIELD_BYTES
};

typedef struct png_file {
    uint32_t adler; /* of all filtered bytes so far */
} png_file;

static bool open_file(gb_writer *writer) {
    png_file *file = gb_allocate_once(&writer->state, sizeof *file, writer->output->error);
    if (!file)
        return false;
    file->adler = 1;
    writer->band_rows = gb_band_rows(&writer->picture, 1);
    return gb_exif_write(&writer->exif, &writer->picture, (gb_exif_needs){0}, writer->output->error);
}

static size_t filtered_bytes(const gb_writer *writer, const gb_band *band) {
    return (gb_picture_row_bytes(&writer->picture) + 1) * (size_t)band->count;
}

static void filter_band(unsigned char *filtered, const gb_writer *writer, gb_band *band) {
    const gb_png_row_shape shape = {gb_picture_row_bytes(&writer->picture),
                                    gb_picture_pixel_bytes(&writer->picture)};
    for (int y = band->first > 0 ? -1 : 0; y < band->count; y++) {
        unsigned char *row = band->rows + y * (ptrdiff_t)band->stride;
        if (writer->picture.type == GPUBLUR_U16)
            gb_swap_be16(row, shape.bytes / 2);
        if (y >= 0)
            gb_png_filter_row(filtered + (size_t)y * (shape.bytes + 1), row,
                              band->first + y > 0 ? row - band->stride : NULL, shape);
    }
}

/* Puts the length, name and CRC around content that lies CHUNK_HEAD bytes into `chunk`. */
static gb_bytes frame_chunk(unsigned char *chunk, const char *name, size_t size) {
    gb_put_be32(chunk, (uint32_t)size);
    memcpy(chunk + FIELD_BYTES, name, FIELD_BYTES);
    gb_put_be32(chunk + CHUNK_HEAD + size, gb_crc32(0, (gb_bytes){chunk + FIELD_BYTES, FIELD_BYTES + size}));
    return (gb_bytes){chunk, size + CHUNK_FRAME};
}

static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    const size_t size = filtered_bytes(writer, band), work_bytes = gb_align(gb_deflate_work_bytes());
    const size_t header = band->first == 0 ? GB_ZLIB_HEADER_BYTES : 0;
    if (!gb_buffer_reserve(&band->scratch, work_bytes + size, error) ||
        !gb_buffer_reserve(&band->storage, CHUNK_FRAME + GB_ZLIB_HEADER_BYTES + gb_deflate_bound(size),
                           error))
        return false;
    unsigned char *filtered = band->scratch.data + work_bytes, *content = band->storage.data + CHUNK_HEAD;
    filter_band(filtered, writer, band);
    const gb_deflate_piece piece = {{filtered, size},
                                    gb_band_is_last(writer, band),
                                    writer->settings.compression,
                                    band->scratch.data,
                                    content + header};
    band->checksum = gb_adler32(1, piece.in);
    const size_t deflated = gb_deflate(&piece);
    if (deflated == 0)
        return gb_fail_memory(error);
    memcpy(content, GB_ZLIB_HEADER, header);
    band->encoded = frame_chunk(band->storage.data, "IDAT", header + deflated);
    return true;
}

static bool write_chunk(gb_output *output, const char *name, gb_bytes content) {
    gb_buffer chunk = {0};
    if (!gb_buffer_reserve(&chunk, content.size + CHUNK_FRAME, output->error))
        return false;
    if (content.size > 0)
        memcpy(chunk.data + CHUNK_HEAD, content.data, content.size);
    const bool written =
        gb_output_write(output, chunk.data, frame_chunk(chunk.data, name, content.size).size);
    gb_buffer_free(&chunk);
    return written;
}

static bool write_icc_profile(gb_output *output, gb_bytes profile) {
    static const char label[] = "ICC profile\0"; /* its end, and compression method 0 */
    uLongf size = compressBound(profile.size);
    gb_buffer content = {0};
    if (!gb_buffer_reserve(&content, sizeof label + size, output->error))
        return false;
    memcpy(content.data, label, sizeof label);
    const bool written = compress(content.data + sizeof label, &size, profile.data, profile.size) == Z_OK
                             ? write_chunk(output, "iCCP", (gb_bytes){content.data, sizeof label + size})
                             : gb_fail_memory(output->error);
    gb_buffer_free(&content);
    return written;
}

static bool write_colour(gb_output *output, const gb_colour *colour) {
    const bool has_profile = colour->profile.size > 0;
    for (int i = 0; i < GB_COLOUR_CHUNKS; i++) {
        const gb_colour_chunk_kind *kind = &gb_colour_chunk_kinds[i];
        const bool conflicts = has_profile && i == GB_CHUNK_SRGB;
        if (colour->has_chunk[i] && !conflicts &&
            !write_chunk(output, kind->name, (gb_bytes){colour->chunks[i], kind->size}))
            return false;
    }
    return !has_profile || write_icc_profile(output, colour->profile);
}

static bool write_resolution(gb_output *output, gb_resolution resolution) {
    static const double to_metres[] = {
        [GB_ASPECT_ONLY] = 1, [GB_PER_INCH] = 100 / 2.54, [GB_PER_CENTIMETRE] = 100};
    const double x = round(resolution.x * to_metres[resolution.unit]),
                 y = round(resolution.y * to_metres[resolution.unit]);
    if (fmin(x, y) < 1 || fmax(x, y) > INT32_MAX)
        return true;
    unsigned char content[2 * FIELD_BYTES + 1] = {[2 * FIELD_BYTES] = resolution.unit != GB_ASPECT_ONLY};
    gb_put_be32(content, (uint32_t)x);
    gb_put_be32(content + FIELD_BYTES, (uint32_t)y);
    return write_chunk(output, "pHYs", (gb_bytes){content, sizeof content});
}

static bool write_xmp(gb_output *output, const gb_picture *picture) {
    static const char label[] = GB_PNG_XMP_KEYWORD "\0\0\0\0"; /* not compressed, and in no language */
    gb_buffer content = {0};
    const bool written =
        gb_xmp_write(&content, (gb_bytes){(const unsigned char *)label, sizeof label}, picture, GB_WITH_IPTC,
                     output->error) &&
        (content.size == 0 || write_chunk(output, "iTXt", (gb_bytes){content.data, content.size}));
    gb_buffer_free(&content);
    return written;
}

static bool write_metadata(const gb_writer *writer) {
    gb_output *output = writer->output;
    return write_colour(output, &writer->picture.colour) &&
           write_resolution(output, writer->picture.resolution) &&
           (writer->exif.size == 0 ||
            write_chunk(output, "eXIf", (gb_bytes){writer->exif.data, writer->exif.size})) &&
           write_xmp(output, &writer->picture);
}

static bool write_header(gb_output *output, const gb_picture *picture) {
    static const unsigned char colour_types[] = {0, 4, 2, 6};
    unsigned char header[13] = {[8] = (unsigned char)(8 << picture->type),
                                colour_types[picture->channels - 1]};
    gb_put_be32(header, (uint32_t)picture->width);
    gb_put_be32(header + FIELD_BYTES, (uint32_t)picture->height);
    return gb_output_write(output, "\x89PNG\r\n\x1a\n", 8) &&
           write_chunk(output, "IHDR", (gb_bytes){header, sizeof header});
}

static bool write_trailer(gb_output *output, uint32_t adler) {
    unsigned char checksum[FIELD_BYTES];
    gb_put_be32(checksum, adler);
    return write_chunk(output, "IDAT", (gb_bytes){checksum, sizeof checksum}) &&
           write_chunk(output, "IEND", (gb_bytes){0});
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    png_file *file = writer->state;
    file->adler =
        (uint32_t)adler32_combine(file->adler, band->checksum, (z_off_t)filtered_bytes(writer, band));
    return (band->first > 0 || (write_header(writer->output, &writer->picture) && write_metadata(writer))) &&
           gb_output_write(writer->output, band->encoded.data, band->encoded.size) &&
           (!gb_band_is_last(writer, band) || write_trailer(writer->output, file->adler));
}

const gb_encoder gb_png_encoder = {.open = open_file, .encode = encode, .write = write_band};
