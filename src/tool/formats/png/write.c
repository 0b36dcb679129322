/* Writes PNG in parallel. Each band is filtered and deflated on its own and becomes one IDAT chunk, and
 * together the chunks are one standard zlib stream. In an animation, every frame replaces all of the one
 * before. */
#include <math.h>
#include <zlib.h>

#include "base/byte_order.h"
#include "base/numbers.h"
#include "tool/formats/deflate.h"
#include "tool/formats/png/chunks.h"
#include "tool/formats/png/filters.h"
#include "tool/formats/writer.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"

typedef struct png_file {
    uint32_t adler;            /* of the frame's filtered bytes so far */
    uint32_t frames, sequence; /* how many are written, of frames and of the chunks that are numbered */
} png_file;

static bool open_file(gb_writer *writer) {
    png_file *file = gb_allocate_once(&writer->state, sizeof *file, writer->output->error);
    if (!file)
        return false;
    file->adler = 1;
    writer->band_rows = gb_band_rows(&writer->picture, 1);
    return file->frames > 0 ||
           gb_exif_write(&writer->exif, &writer->picture, (gb_exif_needs){0}, writer->output->error);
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

/* Frames after the first have chunks of another name, which begin with their number. A frame has one for its
 * control, one for each band, and one for the checksum. */
static size_t begin_data_chunk(const gb_writer *writer, unsigned char *content, int index) {
    const png_file *file = writer->state;
    if (file->frames > 0)
        gb_put_be32(content, file->sequence + 1 + (uint32_t)index);
    return file->frames > 0 ? GB_PNG_FIELD : 0;
}

static const char *name_of_data(const gb_writer *writer) {
    return ((const png_file *)writer->state)->frames > 0 ? "fdAT" : "IDAT";
}

static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    const size_t size = filtered_bytes(writer, band), work_bytes = gb_align(gb_deflate_work_bytes());
    const size_t header = band->first == 0 ? GB_ZLIB_HEADER_BYTES : 0;
    if (!gb_buffer_reserve(&band->scratch, work_bytes + size, error) ||
        !gb_buffer_reserve(&band->storage,
                           GB_PNG_CHUNK_FRAME + GB_PNG_FIELD + GB_ZLIB_HEADER_BYTES + gb_deflate_bound(size),
                           error))
        return false;
    unsigned char *filtered = band->scratch.data + work_bytes,
                  *content = band->storage.data + GB_PNG_CHUNK_HEAD;
    const size_t number = begin_data_chunk(writer, content, band->first / writer->band_rows);
    content += number;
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
    band->encoded = gb_png_frame_chunk(band->storage.data, name_of_data(writer), number + header + deflated);
    return true;
}

static bool write_chunk(gb_output *output, const char *name, gb_bytes content) {
    gb_buffer chunk = {0};
    if (!gb_buffer_reserve(&chunk, content.size + GB_PNG_CHUNK_FRAME, output->error))
        return false;
    if (content.size > 0)
        memcpy(chunk.data + GB_PNG_CHUNK_HEAD, content.data, content.size);
    const bool written =
        gb_output_write(output, chunk.data, gb_png_frame_chunk(chunk.data, name, content.size).size);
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
    unsigned char content[2 * GB_PNG_FIELD + 1] = {[2 * GB_PNG_FIELD] = resolution.unit != GB_ASPECT_ONLY};
    gb_put_be32(content, (uint32_t)x);
    gb_put_be32(content + GB_PNG_FIELD, (uint32_t)y);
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
    unsigned char header[GB_PNG_HEADER_BYTES] = {[8] = (unsigned char)(8 << picture->type),
                                                 colour_types[picture->channels - 1]};
    gb_put_be32(header, (uint32_t)picture->width);
    gb_put_be32(header + GB_PNG_FIELD, (uint32_t)picture->height);
    return gb_output_write(output, GB_PNG_SIGNATURE, GB_PNG_SIGNATURE_BYTES) &&
           write_chunk(output, "IHDR", (gb_bytes){header, sizeof header});
}

/* ---- Frames ---- */

/* This follows the header. A salvage may end early, so it is written again at the end. */
static bool put_animation_control(gb_writer *writer, bool is_first_time) {
    unsigned char chunk[GB_PNG_CHUNK_FRAME + 2 * GB_PNG_FIELD];
    gb_put_be32(chunk + GB_PNG_CHUNK_HEAD, ((const png_file *)writer->state)->frames);
    gb_put_be32(chunk + GB_PNG_CHUNK_HEAD + GB_PNG_FIELD, (uint32_t)writer->picture.animation.plays);
    gb_png_frame_chunk(chunk, "acTL", sizeof chunk - GB_PNG_CHUNK_FRAME);
    return is_first_time ? gb_output_write(writer->output, chunk, sizeof chunk)
                         : gb_output_patch(writer->output,
                                           GB_PNG_SIGNATURE_BYTES + GB_PNG_CHUNK_FRAME + GB_PNG_HEADER_BYTES,
                                           chunk, sizeof chunk);
}

/* A numerator and a denominator of 16 bits each, by a continued fraction. */
static uint32_t as_fraction(double seconds) {
    uint32_t before[2] = {0, 1}, best[2] = {1, 0};
    for (double rest = fmin(seconds, UINT16_MAX);;) {
        const double whole = floor(rest + 1e-9), top = whole * best[0] + before[0],
                     bottom = whole * best[1] + before[1];
        if (top > UINT16_MAX || bottom > UINT16_MAX)
            return best[0] << 16 | best[1];
        memcpy(before, best, sizeof best);
        best[0] = (uint32_t)top;
        best[1] = (uint32_t)bottom;
        rest = 1 / fmax(rest - whole, 1e-9);
    }
}

static bool write_frame_control(const gb_writer *writer, const png_file *file) {
    unsigned char content[GB_PNG_FRAME_CONTROL_BYTES] = {0};
    gb_put_be32(content, file->sequence);
    gb_put_be32(content + GB_PNG_FIELD, (uint32_t)writer->picture.width);
    gb_put_be32(content + 2 * GB_PNG_FIELD, (uint32_t)writer->picture.height);
    gb_put_be32(content + 5 * GB_PNG_FIELD, as_fraction(writer->picture.animation.seconds));
    return write_chunk(writer->output, "fcTL", (gb_bytes){content, sizeof content});
}

static bool begin_frame(gb_writer *writer, const png_file *file) {
    const bool is_animated = writer->picture.animation.is_set;
    if (file->frames == 0 && is_animated)
        gb_output_make_seekable(writer->output);
    if (file->frames == 0 &&
        !(write_header(writer->output, &writer->picture) &&
          (!is_animated || put_animation_control(writer, true)) && write_metadata(writer)))
        return false;
    return !is_animated || write_frame_control(writer, file);
}

static bool end_frame(gb_writer *writer, png_file *file) {
    const int bands = gb_ceil_div(writer->picture.height, writer->band_rows);
    unsigned char content[2 * GB_PNG_FIELD];
    const size_t number = begin_data_chunk(writer, content, bands);
    gb_put_be32(content + number, file->adler);
    const bool written =
        write_chunk(writer->output, name_of_data(writer), (gb_bytes){content, number + GB_PNG_FIELD});
    file->sequence += file->frames++ > 0 ? (uint32_t)bands + 2 : 1;
    return written;
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    png_file *file = writer->state;
    file->adler =
        (uint32_t)adler32_combine(file->adler, band->checksum, (z_off_t)filtered_bytes(writer, band));
    return (band->first > 0 || begin_frame(writer, file)) &&
           gb_output_write(writer->output, band->encoded.data, band->encoded.size) &&
           (!gb_band_is_last(writer, band) || end_frame(writer, file));
}

static bool finish(gb_writer *writer) {
    return write_chunk(writer->output, "IEND", (gb_bytes){0}) &&
           (!writer->picture.animation.is_set || put_animation_control(writer, false));
}

const gb_encoder gb_png_encoder = {
    .open = open_file, .encode = encode, .write = write_band, .finish = finish};
