#include "tool/formats/png/metadata.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/byte_order.h"
#include "base/numbers.h"
#include "tool/formats/deflate.h"
#include "tool/formats/png/chunks.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"

enum {
    KEYWORD_BYTES = 24,
    LARGEST_TRANSPARENCY = 256,
    PIPE_LOOKAHEAD = 32 << 20 /* of image data: holding more would undo streaming */
};

#define COLOUR_CHUNKS "iCCP cICP sRGB gAMA cHRM mDCV cLLI"

typedef struct search {
    gb_reader *reader;
    gb_png_metadata *metadata;
    gb_buffer content, text;
    uint64_t metadata_bytes, image_bytes;
    bool announces_frames, pixels_are_a_frame, after_palette;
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
    gb_png_metadata *found = s->metadata;
    if (found->has_profile)
        return true;
    found->has_profile = true;
    return inflate_metadata(s, after_text(content, 1), &found->profile, &found->profile_size);
}

static bool take_exif(search *s, gb_bytes content) {
    if (s->metadata->has_exif)
        return true;
    s->metadata->has_exif = true;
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

static bool take_xmp(search *s, gb_bytes content) {
    return gb_xmp_read(&s->reader->picture, content, s->reader->input->error);
}

static bool take_iptc(search *s, gb_bytes content) {
    return gb_iptc_read(&s->reader->picture, content, s->reader->input->error);
}

/* Besides XMP's own keyword, those of GIMP, Exiv2 and ImageMagick. */
static const struct keyword {
    char text[KEYWORD_BYTES];
    bool (*take)(search *s, gb_bytes content);
} KEYWORDS[] = {{GB_PNG_XMP_KEYWORD, take_xmp},       {"Raw profile type exif", take_exif},
                {"Raw profile type APP1", take_exif}, {"Raw profile type xmp", take_xmp},
                {"Raw profile type iptc", take_iptc}, {"Raw profile type 8bim", take_iptc}};

static const struct keyword *find_keyword(const char start[KEYWORD_BYTES]) {
    for (size_t i = 0; i < GB_COUNT(KEYWORDS); i++)
        if (strncmp(start, KEYWORDS[i].text, KEYWORD_BYTES) == 0)
            return &KEYWORDS[i];
    return NULL;
}

/* iTXt has a flag and a method of compression, a language and a translated keyword; zTXt has the method. */
static bool take_text(search *s, const char *name, const struct keyword *keyword, gb_bytes content) {
    gb_bytes text = after_text(content, name[0] == 'z');
    const bool compressed = name[0] == 'z' || (name[0] == 'i' && text.size > 0 && text.data[0]);
    if (name[0] == 'i')
        text = after_text(after_text(after_text(content, 2), 0), 0);
    if (compressed) {
        if (!inflate_metadata(s, text, &s->text, &text.size))
            return false;
        text.data = s->text.data;
    }
    return keyword->take(s, keyword == KEYWORDS ? text
                                                : decode_raw_profile((unsigned char *)text.data, text.size));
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

static bool is_among(const char *name, const char *names) {
    return strstr(names, name) != NULL;
}

/* Viewers pass over such a chunk, so writing it in its proper place would change the picture. */
static bool comes_too_late(search *s, const char *name) {
    if (!(s->image_bytes > 0 && is_among(name, COLOUR_CHUNKS " pHYs")) &&
        !(s->after_palette && is_among(name, COLOUR_CHUNKS)))
        return false;
    char warning[64];
    snprintf(warning, sizeof warning, "its %s chunk comes too late to count, and is dropped", name);
    gb_reader_warn(s->reader, warning);
    return true;
}

static bool take_chunk(search *s, const char *name, gb_bytes content) {
    if (comes_too_late(s, name))
        return true;
    if (strcmp(name, "iCCP") == 0)
        return take_profile(s, content);
    if (strcmp(name, "eXIf") == 0)
        return take_exif(s, content);
    if (strcmp(name, "pHYs") == 0)
        take_resolution(&s->reader->picture, content);
    if (strcmp(name, "acTL") == 0 && content.size >= 4 && s->image_bytes == 0) {
        s->announces_frames = true;
        s->metadata->animated = gb_get_be32(content.data) > 1;
    }
    take_colour_chunk(&s->reader->picture.colour, name, content);
    return true;
}

static bool has_checksum_of(const char *name, gb_bytes content) {
    return gb_crc32(gb_crc32(0, (gb_bytes){(const unsigned char *)name, 4}), content) ==
           gb_get_be32(content.data + content.size);
}

/* A wrong checksum is harmless, unless what was damaged is the name of a chunk that bears on the pixels. */
static bool check_name(search *s, gb_bytes content) {
    return !(has_checksum_of("tRNS", content) || has_checksum_of("acTL", content)) ||
           gb_png_fail(s->reader, "the name of its tRNS or acTL chunk is wrong");
}

/* Of large chunks, only those are loaded that we have a use for. */
static bool load_chunk(search *s, const char *name, uint64_t at, size_t size) {
    gb_input *input = s->reader->input;
    char start[KEYWORD_BYTES] = "";
    if (is_among(name, "tEXt zTXt iTXt"))
        gb_input_look_ahead(input, at, start, gb_min_size(size, sizeof start));
    const struct keyword *keyword = find_keyword(start);
    if (!keyword && size > LARGEST_TRANSPARENCY && !is_among(name, "iCCP eXIf"))
        return true;
    if (!gb_buffer_reserve(&s->content, size + 4, input->error) ||
        gb_input_look_ahead(input, at, s->content.data, size + 4) != size + 4)
        return false;
    const gb_bytes content = {s->content.data, size};
    if (!has_checksum_of(name, content)) /* an animation stays one, whatever the number of its frames */
        return check_name(s, content) && (strcmp(name, "acTL") != 0 || take_chunk(s, name, content));
    return keyword ? take_text(s, name, keyword, content) : take_chunk(s, name, content);
}

/* False at the end of the search too. */
static bool visit_chunk(search *s, const char *name, uint64_t at, size_t size) {
    if (is_among(name, "IDAT fdAT")) {
        s->image_bytes += size + GB_PNG_CHUNK_FRAME;
        s->metadata->gave_up =
            gb_input_is_pipe(s->reader->input) &&
            s->image_bytes > gb_min_size(PIPE_LOOKAHEAD, s->reader->settings.max_memory / 16);
        return !s->metadata->gave_up;
    }
    s->metadata_bytes += size + GB_PNG_CHUNK_FRAME;
    s->after_palette |= strcmp(name, "PLTE") == 0;
    s->pixels_are_a_frame |= strcmp(name, "fcTL") == 0 && s->image_bytes == 0;
    return strcmp(name, "IEND") != 0 && gb_reader_allows_metadata(s->reader, s->metadata_bytes) &&
           load_chunk(s, name, at + GB_PNG_CHUNK_HEAD, size);
}

static bool is_chunk_name(const char *name) {
    return isalpha((unsigned char)name[0]) && isalpha((unsigned char)name[1]) &&
           isalpha((unsigned char)name[2]) && isalpha((unsigned char)name[3]);
}

bool gb_png_find_metadata(gb_reader *reader, gb_png_metadata *metadata) {
    search s = {.reader = reader, .metadata = metadata};
    unsigned char head[GB_PNG_CHUNK_HEAD + 1] = {0};
    const char *name = (const char *)head + 4;
    for (uint64_t at = GB_PNG_SIGNATURE_BYTES;
         gb_input_look_ahead(reader->input, at, head, GB_PNG_CHUNK_HEAD) == GB_PNG_CHUNK_HEAD &&
         is_chunk_name(name) && visit_chunk(&s, name, at, gb_get_be32(head));)
        at += (uint64_t)gb_get_be32(head) + GB_PNG_CHUNK_FRAME;
    metadata->animated |= s.announces_frames && !s.pixels_are_a_frame;
    metadata->begins_animation = metadata->animated && s.pixels_are_a_frame;
    gb_buffer_free(&s.content);
    gb_buffer_free(&s.text);
    return !reader->input->error->status;
}
