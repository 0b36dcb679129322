/* Reads an animated PNG. Each frame is made into a PNG of its own for the ordinary reader, and drawn on a
 * canvas. A first image that is no frame, and is only there for viewers that know no animation, is passed
 * over. */
#include "base/byte_order.h"
#include "tool/formats/canvas.h"
#include "tool/formats/deflate.h"
#include "tool/formats/png/chunks.h"
#include "tool/formats/samples.h"

typedef struct chunk {
    char name[5];
    gb_bytes whole, content;
} chunk;

typedef struct frame {
    gb_frame_area area;
    double seconds;
    bool blends;
} frame;

typedef struct apng_file {
    gb_bytes bytes;
    chunk header, palette, transparency;
    size_t position; /* in the present frame, after its control */
    frame frame;
    int frames_opened;
    gb_canvas canvas;
    gb_buffer row;
} apng_file;

static bool is(const chunk *c, const char *name) {
    return strcmp(c->name, name) == 0;
}

/* Moves `at` past it. False if the file ends first. */
static bool next_chunk(const apng_file *file, size_t *at, chunk *c) {
    const unsigned char *start = file->bytes.data + *at;
    const size_t left = file->bytes.size - *at;
    if (left < GB_PNG_CHUNK_FRAME || gb_get_be32(start) > left - GB_PNG_CHUNK_FRAME)
        return false;
    *c = (chunk){"",
                 {start, (size_t)gb_get_be32(start) + GB_PNG_CHUNK_FRAME},
                 {start + GB_PNG_CHUNK_HEAD, gb_get_be32(start)}};
    memcpy(c->name, start + GB_PNG_FIELD, GB_PNG_FIELD);
    *at += c->whole.size;
    return true;
}

static bool parse_control(gb_reader *reader, const chunk *c, frame *parsed) {
    const gb_picture *picture = &reader->picture;
    const unsigned char *field = c->content.data + GB_PNG_FIELD;
    if (c->content.size != GB_PNG_FRAME_CONTROL_BYTES || field[20] > GB_RESTORE || field[21] > 1)
        return gb_png_fail(reader, "a frame's control chunk makes no sense");
    const uint64_t width = gb_get_be32(field), height = gb_get_be32(field + 4), x = gb_get_be32(field + 8),
                   y = gb_get_be32(field + 12);
    if (width == 0 || height == 0 || x + width > (uint64_t)picture->width ||
        y + height > (uint64_t)picture->height)
        return gb_png_fail(reader, "a frame leaves the canvas");
    const unsigned per_second = gb_get_be16(field + 18);
    *parsed = (frame){{(int)x, (int)y, (int)width, (int)height, field[20]},
                      gb_get_be16(field + 16) / (per_second ? per_second : 100.0),
                      field[21]};
    return true;
}

/* ---- The survey ---- */

typedef struct survey {
    uint32_t announced, sequence;
    int controls;
    frame latest;
    bool has_pixels, uncovers_canvas;
} survey;

/* Chunks that bear on no pixel have been judged with the metadata. */
static bool check_chunk(gb_reader *reader, survey *s, const chunk *c) {
    const bool is_numbered = is(c, "fcTL") || is(c, "fdAT"), is_critical = !(c->name[0] & 0x20);
    if (is_critical && !strstr("IHDR PLTE IDAT IEND", c->name))
        return gb_png_fail(reader, "it has an unknown critical chunk");
    if (gb_crc32(0, (gb_bytes){c->whole.data + GB_PNG_FIELD, GB_PNG_FIELD + c->content.size}) !=
        gb_get_be32(c->content.data + c->content.size)) {
        if (is_numbered || (is_critical && !is(c, "IEND")) || is(c, "acTL") || is(c, "tRNS"))
            return gb_png_fail(reader, "a chunk's CRC is wrong");
        gb_png_warn_of_checksum(reader, c->name);
    }
    return !is_numbered ||
           (c->content.size >= GB_PNG_FIELD && gb_get_be32(c->content.data) == s->sequence++) ||
           gb_png_fail(reader, "its frames are out of order");
}

static bool take_header(gb_reader *reader, apng_file *file, const chunk *c) {
    enum {
        DEPTH_AT = 8,
        COLOUR_TYPE_AT = 9,
        COLOUR = 2,
        ALPHA = 4
    };
    const unsigned char *content = c->content.data;
    if (!is(c, "IHDR") || c->content.size != GB_PNG_HEADER_BYTES)
        return gb_png_fail(reader, "it does not begin with a header");
    file->header = *c;
    reader->picture.type = content[DEPTH_AT] == 16 ? GPUBLUR_U16 : GPUBLUR_U8;
    reader->picture.channels =
        (content[COLOUR_TYPE_AT] & COLOUR ? 3 : 1) + (content[COLOUR_TYPE_AT] & ALPHA ? 1 : 0);
    return gb_reader_set_size(reader, gb_get_be32(content), gb_get_be32(content + GB_PNG_FIELD));
}

/* A frame counts once the next begins, or the file ends as it should. */
static bool survey_chunk(gb_reader *reader, apng_file *file, survey *s, const chunk *c) {
    gb_picture *picture = &reader->picture;
    if (!file->header.name[0])
        return take_header(reader, file, c);
    if (!s->has_pixels && (is(c, "PLTE") || is(c, "tRNS")))
        *(is(c, "PLTE") ? &file->palette : &file->transparency) = *c;
    if (is(c, "acTL") && !s->has_pixels && c->content.size == 2 * GB_PNG_FIELD) {
        s->announced = gb_get_be32(c->content.data);
        picture->animation.plays = (int)gb_min_size(gb_get_be32(c->content.data + GB_PNG_FIELD), INT32_MAX);
    }
    s->has_pixels |= is(c, "IDAT");
    if (!is(c, "fcTL"))
        return true;
    s->uncovers_canvas |=
        s->controls > 0 && gb_frame_uncovers_canvas(s->latest.area, picture, s->controls == 1, false);
    reader->frame_count = s->controls++;
    if (!parse_control(reader, c, &s->latest))
        return false;
    s->uncovers_canvas |= gb_frame_uncovers_canvas(s->latest.area, picture, s->controls == 1, true);
    return true;
}

static bool survey_chunks(gb_reader *reader, apng_file *file, survey *s) {
    size_t at = GB_PNG_SIGNATURE_BYTES;
    for (chunk c = {.name = ""}; !is(&c, "IEND");)
        if (!(next_chunk(file, &at, &c) || gb_input_fail_truncated(reader->input)) ||
            !check_chunk(reader, s, &c) || !survey_chunk(reader, file, s, &c))
            return false;
    reader->frame_count = s->controls;
    if (gb_reader_watches_for_stream(reader) && file->bytes.size - at >= 4 &&
        memcmp(file->bytes.data + at, GB_PNG_SIGNATURE, 4) == 0)
        return gb_reader_refuse_stream(reader);
    return (s->controls > 0 && (uint32_t)s->controls == s->announced) ||
           gb_png_fail(reader, "it has not as many frames as it says");
}

static bool survey_file(gb_reader *reader, apng_file *file) {
    gb_picture *picture = &reader->picture;
    survey s = {0};
    reader->frame_count = 0;
    file->bytes = gb_reader_hold_file(reader);
    if (!file->bytes.data ||
        !(survey_chunks(reader, file, &s) || (reader->frame_count > 0 && gb_reader_tolerates(reader))))
        return false;
    picture->channels += !gb_picture_has_alpha(picture) && (s.uncovers_canvas || file->transparency.name[0]);
    picture->animation.is_set = true;
    file->position = GB_PNG_SIGNATURE_BYTES;
    reader->format_name = "png";
    /* A frame's own file; the canvas, what it saves, and a frame that is interlaced. */
    reader->memory_needed = gb_reader_file_memory(reader) + file->bytes.size + 3 * gb_picture_bytes(picture);
    return true;
}

static bool open_frame(gb_reader *reader) {
    apng_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (file->frames_opened++ == 0 && !survey_file(reader, file)))
        return false;
    for (chunk c; next_chunk(file, &file->position, &c);) {
        if (is(&c, "fcTL") && parse_control(reader, &c, &file->frame)) {
            reader->picture.animation.seconds = file->frame.seconds;
            return true;
        }
    }
    return gb_input_fail_truncated(reader->input);
}

/* ---- A frame ---- */

/* With no `out`, these only count. */
static size_t add_bytes(unsigned char *out, size_t at, gb_bytes bytes) {
    if (out && bytes.size > 0)
        memcpy(out + at, bytes.data, bytes.size);
    return at + bytes.size;
}

static size_t add_chunk(unsigned char *out, size_t at, const char *name, gb_bytes content) {
    add_bytes(out, at + GB_PNG_CHUNK_HEAD, content);
    if (out)
        gb_png_frame_chunk(out + at, name, content.size);
    return at + GB_PNG_CHUNK_FRAME + content.size;
}

static size_t make_png_of_frame(const apng_file *file, unsigned char *out) {
    unsigned char header[GB_PNG_HEADER_BYTES];
    gb_put_be32(memcpy(header, file->header.content.data, sizeof header), (uint32_t)file->frame.area.width);
    gb_put_be32(header + GB_PNG_FIELD, (uint32_t)file->frame.area.height);
    size_t size = add_bytes(out, 0, (gb_bytes){file->bytes.data, GB_PNG_SIGNATURE_BYTES}),
           at = file->position;
    size = add_chunk(out, size, "IHDR", (gb_bytes){header, sizeof header});
    size = add_bytes(out, add_bytes(out, size, file->palette.whole), file->transparency.whole);
    for (chunk c; next_chunk(file, &at, &c) && !is(&c, "fcTL") && !is(&c, "IEND");) {
        if (is(&c, "IDAT"))
            size = add_bytes(out, size, c.whole);
        else if (is(&c, "fdAT"))
            size = add_chunk(out, size, "IDAT",
                             (gb_bytes){c.content.data + GB_PNG_FIELD, c.content.size - GB_PNG_FIELD});
    }
    return add_chunk(out, size, "IEND", (gb_bytes){0});
}

static void draw_pixel(unsigned char *under, const unsigned char *over, float alpha,
                       const gb_picture *picture) {
    const size_t colours = (size_t)picture->channels - 1;
    const float full = (float)gb_picture_full_scale(picture),
                through = gb_get_sample(under, colours, picture->type) * (1 - alpha / full);
    for (size_t c = 0; c < colours; c++)
        gb_put_sample(under, c, picture->type,
                      (gb_get_sample(over, c, picture->type) * alpha +
                       gb_get_sample(under, c, picture->type) * through) /
                          (alpha + through));
    gb_put_sample(under, colours, picture->type, alpha + through);
}

/* The canvas has the frame's channels, or alpha as well. */
static void draw_row(const apng_file *file, const gb_picture *picture, const gb_picture *own, int y) {
    unsigned char *under = gb_canvas_row(&file->canvas, picture, y);
    const unsigned char *over = file->row.data;
    const bool has_alpha = gb_picture_has_alpha(own);
    if (own->channels == picture->channels && !(has_alpha && file->frame.blends)) {
        memcpy(under, over, gb_picture_row_bytes(own));
        return;
    }
    for (int x = 0; x < own->width;
         x++, under += gb_picture_pixel_bytes(picture), over += gb_picture_pixel_bytes(own)) {
        const float alpha = has_alpha ? gb_get_sample(over, (size_t)own->channels - 1, own->type)
                                      : (float)gb_picture_full_scale(own);
        if (alpha > 0)
            draw_pixel(under, over, alpha, picture);
    }
}

static bool draw_frame(gb_reader *reader, apng_file *file, gb_input *input) {
    gb_read_settings settings = reader->settings;
    settings.meter = NULL;
    gb_reader own;
    bool drawn = gb_reader_open(&own, input, &settings);
    for (int y = 0; drawn && y < own.picture.height; y++) {
        drawn = gb_reader_read_rows(&own, file->row.data, 1);
        if (drawn)
            draw_row(file, &reader->picture, &own.picture, y);
    }
    gb_reader_warn(reader, own.warnings[0] ? own.warnings : NULL);
    gb_reader_close(&own);
    return drawn;
}

static gb_rows decode(gb_reader *reader) {
    apng_file *file = reader->state;
    const gb_picture *picture = &reader->picture;
    gb_error *error = reader->input->error;
    gb_buffer png = {0};
    if (!gb_buffer_reserve(&file->row, gb_picture_row_bytes(picture), error) ||
        !gb_canvas_begin_frame(&file->canvas, picture, file->frame.area, error) ||
        !gb_buffer_reserve(&png, make_png_of_frame(file, NULL) + 1, error))
        return (gb_rows){0};
    gb_input input = gb_input_of_buffer(png, make_png_of_frame(file, png.data), error);
    const bool drawn = draw_frame(reader, file, &input);
    gb_input_close(&input);
    return (gb_rows){drawn ? file->canvas.pixels.data : NULL, gb_picture_row_bytes(picture)};
}

static bool has_more(gb_reader *reader) {
    return ((const apng_file *)reader->state)->frames_opened < reader->frame_count;
}

static void close_file(gb_reader *reader) {
    apng_file *file = reader->state;
    gb_canvas_free(&file->canvas);
    gb_buffer_free(&file->row);
}

const gb_decoder gb_apng_decoder = {.open = open_frame,
                                    .decode = decode,
                                    .has_more = has_more,
                                    .close = close_file,
                                    .frames_are_alike = true};
