#include "codec/png_metadata.h"

#include <ctype.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/byte_order.h"
#include "metadata/colour.h"
#include "metadata/exif.h"

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_HEAD = 8,
    CHUNK_FRAME = 12,
    PIPE_LOOKAHEAD = 32 << 20 /* of image data: holding more would undo streaming */
};

typedef struct search {
    gb_reader *reader;
    gb_png_findings *findings;
    gb_buffer content, text;
    uint64_t metadata_bytes, image_bytes;
    bool announces_frames, pixels_are_a_frame;
} search;

/* `size` is 0 if the data is damaged. */
static bool inflate_metadata(search *s, gb_bytes in, gb_buffer *out, size_t *size) {
    gb_error *error = s->reader->input->error;
    z_stream stream = {.next_in = in.data, .avail_in = (uInt)in.size};
    int result = inflateInit(&stream);
    while (result == Z_OK && gb_reader_allows_metadata(s->reader, s->metadata_bytes + stream.total_out) &&
           gb_buffer_grow(out, 2 * stream.total_out + 4096, stream.total_out, error)) {
        stream.next_out = out->data + stream.total_out;
        stream.avail_out = (uInt)gb_min_size(out->size - stream.total_out, UINT32_MAX);
        result = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    s->metadata_bytes += stream.total_out;
    *size = result == Z_STREAM_END ? stream.total_out : 0;
    return result == Z_MEM_ERROR ? gb_fail_memory(error) : !error->status;
}

/* What follows the next 0, and `skipped` bytes more. */
static gb_bytes after_text(gb_bytes bytes, size_t skipped) {
    const size_t used = gb_min_size(strnlen((const char *)bytes.data, bytes.size) + 1 + skipped, bytes.size);
    return (gb_bytes){bytes.data + used, bytes.size - used};
}

static bool take_profile(search *s, gb_bytes content) {
    gb_png_findings *found = s->findings;
    if (found->has_profile)
        return true;
    found->has_profile = true;
    return inflate_metadata(s, after_text(content, 1), &found->profile, &found->profile_size);
}

static bool take_exif(search *s, gb_bytes content) {
    if (s->findings->has_exif)
        return true;
    s->findings->has_exif = true;
    return gb_exif_read(&s->reader->picture, content, s->reader->input->error);
}

/* Three lines of heading, then lines of hexadecimal. Decodes in place. */
static gb_bytes decode_raw_profile(unsigned char *text, size_t size) {
    size_t lines = 0, digits = 0;
    for (size_t i = 0; i < size; i++) {
        const int c = tolower(text[i]);
        lines += c == '\n';
        if (lines < 3 || !isxdigit(c))
            continue;
        const unsigned value = (unsigned)(isdigit(c) ? c - '0' : c - 'a' + 10);
        text[digits / 2] = (unsigned char)(digits % 2 ? text[digits / 2] | value : value << 4);
        digits++;
    }
    return (gb_bytes){text, digits / 2};
}

/* GIMP, Exiv2 and older ImageMagick put EXIF into a text chunk. */
static bool take_text(search *s, gb_bytes content, bool compressed) {
    static const char keyword[] = "Raw profile type exif", older_keyword[] = "Raw profile type APP1";
    if (content.size < sizeof keyword || (memcmp(content.data, keyword, sizeof keyword) != 0 &&
                                          memcmp(content.data, older_keyword, sizeof keyword) != 0))
        return true;
    if (!compressed)
        return take_exif(s,
                         decode_raw_profile(s->content.data + sizeof keyword, content.size - sizeof keyword));
    size_t size;
    return inflate_metadata(s, after_text(content, 1), &s->text, &size) &&
           take_exif(s, decode_raw_profile(s->text.data, size));
}

static void take_resolution(gb_picture *picture, gb_bytes content) {
    if (content.size != 9 || gb_get_be32(content.data) == 0 || gb_get_be32(content.data + 4) == 0)
        return;
    const bool per_metre = content.data[8] == 1;
    picture->resolution = (gb_resolution){per_metre ? GB_PER_CENTIMETRE : GB_ASPECT_ONLY,
                                          gb_get_be32(content.data) / (per_metre ? 100.0 : 1),
                                          gb_get_be32(content.data + 4) / (per_metre ? 100.0 : 1)};
}

static void take_colour_chunk(gb_colour *colour, const char *name, gb_bytes content) {
    for (int i = 0; i < GB_COLOUR_CHUNKS; i++) {
        const gb_colour_chunk_kind *kind = &gb_colour_chunk_kinds[i];
        if (strcmp(name, kind->name) == 0 && content.size == kind->size && !colour->has_chunk[i]) {
            colour->has_chunk[i] = true;
            memcpy(colour->chunks[i], content.data, content.size);
        }
    }
}

static bool take_chunk(search *s, const char *name, gb_bytes content) {
    if (strcmp(name, "iCCP") == 0)
        return take_profile(s, content);
    if (strcmp(name, "eXIf") == 0)
        return take_exif(s, content);
    if (strcmp(name, "tEXt") == 0 || strcmp(name, "zTXt") == 0)
        return take_text(s, content, name[0] == 'z');
    if (strcmp(name, "pHYs") == 0)
        take_resolution(&s->reader->picture, content);
    if (strcmp(name, "acTL") == 0 && content.size >= 4 && s->image_bytes == 0) {
        s->announces_frames = true;
        s->findings->animated = gb_get_be32(content.data) > 1;
    }
    s->pixels_are_a_frame |= strcmp(name, "fcTL") == 0 && s->image_bytes == 0;
    take_colour_chunk(&s->reader->picture.colour, name, content);
    return true;
}

/* False at the end of the search too. */
static bool visit_chunk(search *s, const char *name, uint64_t at, size_t size) {
    gb_input *input = s->reader->input;
    if (strcmp(name, "IDAT") == 0 || strcmp(name, "fdAT") == 0) {
        s->image_bytes += size + CHUNK_FRAME;
        s->findings->gave_up =
            gb_input_is_pipe(input) &&
            s->image_bytes > gb_min_size(PIPE_LOOKAHEAD, s->reader->settings.max_memory / 8);
        return !s->findings->gave_up;
    }
    s->metadata_bytes += size + CHUNK_FRAME;
    return strcmp(name, "IEND") != 0 && gb_reader_allows_metadata(s->reader, s->metadata_bytes) &&
           gb_buffer_reserve(&s->content, size + 1, input->error) &&
           gb_input_look_ahead(input, at + CHUNK_HEAD, s->content.data, size) == size &&
           take_chunk(s, name, (gb_bytes){s->content.data, size});
}

static bool is_chunk_name(const char *name) {
    return isalpha((unsigned char)name[0]) && isalpha((unsigned char)name[1]) &&
           isalpha((unsigned char)name[2]) && isalpha((unsigned char)name[3]);
}

bool gb_png_find_metadata(gb_reader *reader, gb_png_findings *findings) {
    search s = {.reader = reader, .findings = findings};
    unsigned char head[CHUNK_HEAD + 1] = {0};
    const char *name = (const char *)head + 4;
    for (uint64_t at = SIGNATURE_BYTES;
         gb_input_look_ahead(reader->input, at, head, CHUNK_HEAD) == CHUNK_HEAD && is_chunk_name(name) &&
         visit_chunk(&s, name, at, gb_get_be32(head));)
        at += (uint64_t)gb_get_be32(head) + CHUNK_FRAME;
    findings->animated |= s.announces_frames && !s.pixels_are_a_frame;
    gb_buffer_free(&s.content);
    gb_buffer_free(&s.text);
    return !reader->input->error->status;
}
