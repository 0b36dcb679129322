#include "tool/formats/png/chunks.h"

#include <ctype.h>
#include <stdio.h>

#include "base/byte_order.h"
#include "tool/formats/deflate.h"

gb_bytes gb_png_frame_chunk(unsigned char *chunk, const char *name, size_t size) {
    gb_put_be32(chunk, (uint32_t)size);
    memcpy(chunk + GB_PNG_FIELD, name, GB_PNG_FIELD);
    gb_put_be32(chunk + GB_PNG_CHUNK_HEAD + size,
                gb_crc32(0, (gb_bytes){chunk + GB_PNG_FIELD, GB_PNG_FIELD + size}));
    return (gb_bytes){chunk, size + GB_PNG_CHUNK_FRAME};
}

bool gb_png_fail(gb_reader *reader, const char *what) {
    return gb_fail_file(reader->input->error, "damaged PNG file: %s", what);
}

void gb_png_warn_of_checksum(gb_reader *reader, const char *chunk_name) {
    char warning[64];
    snprintf(warning, sizeof warning, "its %.4s chunk has a wrong checksum, and is dropped", chunk_name);
    gb_reader_warn(reader, warning);
}

void gb_png_warn_of_surplus(gb_reader *reader) {
    gb_reader_warn(reader, "the image data beyond its last row is dropped");
}

static bool chunk_is(const gb_png_chunk *chunk, const char *name) {
    return strcmp(chunk->name, name) == 0;
}

/* A capital first letter says that the image cannot be understood without the chunk. */
static bool is_ancillary(const gb_png_chunk *chunk) {
    return islower((unsigned char)chunk->name[0]);
}

gb_png_chunk gb_png_chunk_at(gb_reader *reader, const unsigned char head[8]) {
    gb_png_chunk chunk = {reader, "", gb_get_be32(head), gb_crc32(0, (gb_bytes){head + 4, 4})};
    memcpy(chunk.name, head + 4, 4);
    return chunk;
}

gb_bytes gb_png_take_content(gb_png_chunk *chunk) {
    gb_input *input = chunk->reader->input;
    const size_t size = gb_min_size(gb_input_peek(input, 1), chunk->remaining);
    const gb_bytes content = {gb_input_next(input), size};
    if (size == 0)
        gb_input_fail_truncated(input);
    input->position += size;
    chunk->remaining -= (uint32_t)size;
    chunk->crc = gb_crc32(chunk->crc, content);
    return content;
}

bool gb_png_end_chunk(gb_png_chunk *chunk) {
    while (chunk->remaining > 0)
        if (gb_png_take_content(chunk).size == 0)
            return false;
    unsigned char stored[4];
    if (!gb_input_read(chunk->reader->input, stored, sizeof stored))
        return false;
    if (gb_get_be32(stored) == chunk->crc)
        return true;
    if (!is_ancillary(chunk) && !chunk_is(chunk, "IEND"))
        return gb_png_fail(chunk->reader, "a chunk's CRC is wrong");
    gb_png_warn_of_checksum(chunk->reader, chunk->name);
    return true;
}

bool gb_png_next_chunk(gb_png_chunk *chunk) {
    unsigned char head[8];
    if (!gb_input_read(chunk->reader->input, head, sizeof head))
        return false;
    *chunk = gb_png_chunk_at(chunk->reader, head);
    return chunk->remaining <= INT32_MAX || gb_png_fail(chunk->reader, "a chunk's length is wrong");
}

bool gb_png_read_trailer(gb_reader *reader, bool *saw_exif) {
    for (gb_png_chunk chunk = {.reader = reader}; !chunk_is(&chunk, "IEND");) {
        if (gb_input_peek(reader->input, 1) == 0) {
            gb_reader_warn(reader, "it has no IEND chunk, but all its pixels");
            return !reader->input->error->status;
        }
        if (!gb_png_next_chunk(&chunk))
            return false;
        if (!is_ancillary(&chunk) && !chunk_is(&chunk, "IDAT") && !chunk_is(&chunk, "IEND"))
            return gb_png_fail(reader, "an unknown critical chunk follows the image data");
        if (chunk_is(&chunk, "IDAT") && chunk.remaining > 0)
            gb_png_warn_of_surplus(reader);
        *saw_exif |= chunk_is(&chunk, "eXIf");
        if (!gb_png_end_chunk(&chunk))
            return false;
    }
    return true;
}
