/* Writes PNG in parallel. Each band is filtered and deflated on its own and becomes one IDAT chunk, and
 * together the chunks are one standard zlib stream. */
#include <zlib.h>

#include "codec/byte_order.h"
#include "codec/codec.h"
#include "codec/deflate.h"
#include "codec/exif.h"
#include "codec/png_filters.h"

/* A chunk is its length, its name, the content, and a CRC of the name and the content. */
enum {
    FIELD_BYTES = 4,
    CHUNK_HEAD = 2 * FIELD_BYTES,
    CHUNK_FRAME = 3 * FIELD_BYTES
};

static const unsigned char ZLIB_HEADER[] = {0x78, 0x01};

typedef struct png_file {
    uint32_t adler; /* of all filtered bytes so far */
} png_file;

static bool open_file(gb_writer *writer) {
    png_file *file = gb_codec_state(&writer->state, sizeof *file, writer->output->error);
    if (!file)
        return false;
    file->adler = 1;
    writer->band_rows = gb_band_rows(&writer->picture, 1);
    return true;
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
    const size_t header = band->first == 0 ? sizeof ZLIB_HEADER : 0;
    if (!gb_buffer_reserve(&band->scratch, work_bytes + size, error) ||
        !gb_buffer_reserve(&band->storage, CHUNK_FRAME + sizeof ZLIB_HEADER + gb_deflate_bound(size), error))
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
    memcpy(content, ZLIB_HEADER, header);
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

static bool write_metadata(gb_output *output, const gb_picture *picture) {
    const bool has_profile = picture->icc_profile.size > 0;
    if (has_profile && !write_icc_profile(output, picture->icc_profile))
        return false;
    for (const gb_png_chunk *chunk = picture->png_chunks;
         chunk < picture->png_chunks + picture->png_chunk_count; chunk++) {
        const bool conflicts = has_profile && strcmp(chunk->name, "sRGB") == 0;
        if (!conflicts && !write_chunk(output, chunk->name, chunk->content))
            return false;
    }
    unsigned char exif[GB_EXIF_ORIENTATION_BYTES];
    gb_exif_write_orientation(exif, picture->orientation);
    return picture->orientation == GB_UPRIGHT || write_chunk(output, "eXIf", (gb_bytes){exif, sizeof exif});
}

static bool write_header(gb_output *output, const gb_picture *picture) {
    static const unsigned char colour_types[] = {0, 4, 2, 6};
    unsigned char header[13] = {[8] = (unsigned char)(8 << picture->type),
                                colour_types[picture->channels - 1]};
    gb_put_be32(header, (uint32_t)picture->width);
    gb_put_be32(header + FIELD_BYTES, (uint32_t)picture->height);
    return gb_output_write(output, "\x89PNG\r\n\x1a\n", 8) &&
           write_chunk(output, "IHDR", (gb_bytes){header, sizeof header}) && write_metadata(output, picture);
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
    return (band->first > 0 || write_header(writer->output, &writer->picture)) &&
           gb_output_write(writer->output, band->encoded.data, band->encoded.size) &&
           (!gb_band_is_last(writer, band) || write_trailer(writer->output, file->adler));
}

const gb_encoder gb_png_encoder = {open_file, encode, write_band, NULL};
