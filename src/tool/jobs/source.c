#include "tool/jobs/source.h"

#include <math.h>
#include <string.h>

#include "tool/formats/samples.h"
#include "tool/metadata/turn.h"

bool gb_source_open(gb_source *source, const char *path, gb_error *error) {
    *source = (gb_source){0};
    return gb_input_open(&source->input, path, error);
}

bool gb_source_read_header(gb_source *source, const gb_read_settings *settings) {
    return gb_reader_open(&source->reader, &source->input, settings);
}

void gb_source_close(gb_source *source) {
    gb_buffer_free(&source->stored);
    gb_buffer_free(&source->inner_rows);
    gb_buffer_free(&source->with_extras);
    gb_reader_close(&source->reader);
    gb_input_close(&source->input);
}

static bool add_border(gb_source *source, gb_preparation preparation) {
    gb_picture *picture = &source->picture;
    if (picture->cmyk || picture->extra_is_data || picture->extra_count > 0)
        return gb_fail_file(source->input.error,
                            "--expand needs alpha, which has no place beside %s; convert it to RGB first",
                            picture->cmyk ? "CMYK" : "an extra band");
    picture->moved = true;
    const bool sideways = gb_picture_is_sideways(picture);
    picture->width += 2 * (sideways ? preparation.border_y : preparation.border_x);
    picture->height += 2 * (sideways ? preparation.border_x : preparation.border_y);
    picture->exr.x -= preparation.border_x;
    picture->exr.y -= preparation.border_y;
    picture->channels += !gb_picture_has_alpha(picture);
    return gb_allows_pixels(&source->reader.settings, picture->width, picture->height, source->input.error);
}

bool gb_source_prepare(gb_source *source, gb_preparation preparation) {
    const gb_picture *stored = &source->as_stored;
    source->as_stored =
        preparation.keeps_extras ? source->reader.picture : gb_picture_part(&source->reader.picture, 0);
    source->inner = preparation.turn_upright ? gb_upright_picture(stored) : *stored;
    source->inner.premultiplied &= !preparation.straighten_alpha;
    source->picture = source->inner;
    source->held = false;
    source->inner_rows_given = source->rows_given = 0;
    return !preparation.expand || add_border(source, preparation);
}

static bool is_turned(const gb_source *source) {
    return source->picture.orientation != source->reader.picture.orientation;
}

size_t gb_source_memory_needed(const gb_source *source) {
    const gb_reader *reader = &source->reader;
    return reader->memory_needed + (gb_input_is_pipe(&source->input) ? source->input.end : 0) +
           2 * reader->profile.size + reader->layout.size +
           (reader->picture.extra_count > 0 ? gb_picture_row_bytes(&reader->picture) : 0) +
           (is_turned(source) ? gb_picture_bytes(&source->inner) : 0);
}

/* Returns whether it lost a glow: light that covers nothing, which only premultiplied floats can mean. */
static bool straighten_alpha(unsigned char *row, const gb_picture *picture) {
    const size_t channels = (size_t)picture->channels, samples = channels * (size_t)picture->width;
    const float full = (float)gb_picture_full_scale(picture),
                most = picture->type == GPUBLUR_F32 ? INFINITY : full;
    bool had_glow = false;
    for (size_t first = 0; first < samples; first += channels) {
        const float alpha = gb_get_sample(row, first + channels - 1, picture->type);
        for (size_t i = first; i < first + channels - 1; i++) {
            const float stored = gb_get_sample(row, i, picture->type),
                        colour = alpha == 0 ? 0 : stored * (full / alpha);
            had_glow |= alpha == 0 && stored > 0;
            gb_put_sample(row, i, picture->type, colour > most ? most : colour);
        }
    }
    return had_glow && picture->type == GPUBLUR_F32;
}

static bool decode_without_extras(gb_source *source, unsigned char *rows, int count, size_t row_bytes) {
    gb_reader *reader = &source->reader;
    if (!gb_buffer_reserve(&source->with_extras, gb_picture_row_bytes(&reader->picture), source->input.error))
        return false;
    for (size_t y = 0; y < (size_t)count; y++) {
        if (!gb_reader_read_rows(reader, source->with_extras.data, 1))
            return false;
        memcpy(rows + y * row_bytes, source->with_extras.data, row_bytes);
    }
    return true;
}

static bool decode_rows(gb_source *source, unsigned char *rows, int count) {
    gb_reader *reader = &source->reader;
    const size_t row_bytes = gb_picture_row_bytes(&source->as_stored);
    if (!(source->as_stored.extra_count < reader->picture.extra_count
              ? decode_without_extras(source, rows, count, row_bytes)
              : gb_reader_read_rows(reader, rows, count)))
        return false;
    for (size_t y = 0; reader->picture.premultiplied && !source->inner.premultiplied && y < (size_t)count;
         y++)
        if (straighten_alpha(rows + y * row_bytes, &reader->picture))
            gb_reader_warn(reader, "its light where alpha is 0 is lost; EXR and TIFF keep it");
    return true;
}

bool gb_source_hold(gb_source *source) {
    enum {
        ROWS_AT_A_TIME = 64
    }; /* so that progress shows */
    gb_picture *picture = &source->as_stored;
    picture->premultiplied = source->inner.premultiplied;
    source->held = gb_buffer_reserve(&source->stored, gb_picture_bytes(picture), source->input.error);
    for (int y = 0; source->held && y < picture->height; y += ROWS_AT_A_TIME)
        source->held = decode_rows(source, source->stored.data + (size_t)y * gb_picture_row_bytes(picture),
                                   gb_min(ROWS_AT_A_TIME, picture->height - y));
    return source->held;
}

void gb_source_replace(gb_source *source, gb_buffer *pixels, const gb_picture *like) {
    const bool exchanges = gb_picture_is_sideways(like) != gb_picture_is_sideways(&source->inner);
    const gb_buffer old = source->stored;
    source->stored = *pixels;
    *pixels = old;
    source->as_stored.type = source->inner.type = source->picture.type = like->type;
    source->as_stored.width = like->width;
    source->as_stored.height = like->height;
    source->inner.width = source->picture.width = exchanges ? like->height : like->width;
    source->inner.height = source->picture.height = exchanges ? like->width : like->height;
    source->as_stored.max_value = source->inner.max_value = source->picture.max_value = 0;
}

static bool read_inner(gb_source *source, unsigned char *rows, int count) {
    const int first = source->inner_rows_given;
    const size_t row_bytes = gb_picture_row_bytes(&source->inner);
    source->inner_rows_given += count;
    if (!source->held && !is_turned(source))
        return decode_rows(source, rows, count);
    if (!source->held && !gb_source_hold(source))
        return false;
    if (is_turned(source))
        gb_copy_upright(rows, first, count, &source->as_stored, source->stored.data);
    else
        memcpy(rows, source->stored.data + (size_t)first * row_bytes, (size_t)count * row_bytes);
    return true;
}

static void copy_with_alpha(unsigned char *out, const unsigned char *in, const gb_picture *inner) {
    const size_t pixel = gb_picture_pixel_bytes(inner);
    if (gb_picture_has_alpha(inner)) {
        memcpy(out, in, gb_picture_row_bytes(inner));
        return;
    }
    for (int x = 0; x < inner->width; x++, in += pixel, out += (size_t)1 << inner->type) {
        out = mempcpy(out, in, pixel);
        gb_put_sample(out, 0, inner->type, (float)gb_picture_full_scale(inner));
    }
}

static bool read_expanded(gb_source *source, unsigned char *rows, int count) {
    const gb_picture *inner = &source->inner, *outer = &source->picture;
    const int top = (outer->height - inner->height) / 2 - source->rows_given,
              left = (outer->width - inner->width) / 2;
    const int first = gb_clamp(top, 0, count), inside = gb_clamp(top + inner->height, 0, count) - first;
    memset(rows, 0, gb_picture_row_bytes(outer) * (size_t)count);
    if (inside > 0 && !(gb_buffer_reserve(&source->inner_rows, gb_picture_row_bytes(inner) * (size_t)inside,
                                          source->input.error) &&
                        read_inner(source, source->inner_rows.data, inside)))
        return false;
    for (size_t y = 0; y < (size_t)inside; y++)
        copy_with_alpha(rows + ((size_t)first + y) * gb_picture_row_bytes(outer) +
                            (size_t)left * gb_picture_pixel_bytes(outer),
                        source->inner_rows.data + y * gb_picture_row_bytes(inner), inner);
    return true;
}

bool gb_source_read(gb_source *source, unsigned char *rows, int count) {
    const bool expanded = gb_picture_bytes(&source->picture) != gb_picture_bytes(&source->inner);
    const bool complete = (expanded ? read_expanded : read_inner)(source, rows, count);
    source->rows_given += count;
    return complete;
}

gpublur_image gb_describe(const gb_picture *picture) {
    gpublur_image image = GPUBLUR_IMAGE_INIT;
    image.width = (uint32_t)picture->width;
    image.height = (uint32_t)picture->height;
    image.channels = (uint32_t)picture->channels;
    image.type = (int32_t)picture->type;
    image.max_value = picture->max_value;
    if (gb_picture_has_alpha(picture))
        image.alpha = picture->premultiplied ? GPUBLUR_ALPHA_PREMULTIPLIED : GPUBLUR_ALPHA_STRAIGHT;
    return image;
}
