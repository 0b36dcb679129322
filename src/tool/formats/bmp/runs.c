#include "tool/formats/bmp/runs.h"

#include "base/numbers.h"

/* What follows a count of 0. From 3 on, it is the number of pixels that follow as they are. */
enum {
    END_OF_ROW,
    END_OF_PICTURE,
    SKIP
};

typedef struct cursor {
    gb_reader *reader;
    unsigned char *indices;
    int bits, x, y;
} cursor;

/* A run takes its pixels from one byte, again and again. Writers run on into the padding of a row. */
static bool put_pixels(cursor *c, const unsigned char *bytes, int count, bool is_run) {
    const gb_picture *picture = &c->reader->picture;
    if (c->y >= picture->height || c->x + count > gb_round_up(picture->width, 32 / c->bits))
        return gb_fail_file(c->reader->input->error, "damaged BMP file: a run leaves the picture");
    unsigned char *row = c->indices + (size_t)c->y * (size_t)picture->width;
    for (int i = 0; i < count && c->x + i < picture->width; i++) {
        const int byte = bytes[is_run ? 0 : i * c->bits / 8];
        row[c->x + i] = (unsigned char)(c->bits == 8 ? byte : i % 2 ? byte & 15 : byte >> 4);
    }
    c->x += count;
    return true;
}

static bool take_escape(cursor *c, int code) {
    unsigned char bytes[UINT8_MAX + 1] = {0, 1};
    gb_input *input = c->reader->input;
    if (code > SKIP)
        return gb_input_read(input, bytes, (size_t)gb_ceil_div(code * c->bits, 16) * 2) &&
               put_pixels(c, bytes, code, false);
    if (code == SKIP && !gb_input_read(input, bytes, 2))
        return false;
    c->x = code == SKIP ? gb_min(c->x + bytes[0], 2 * GPUBLUR_MAX_SIDE) : 0;
    c->y = gb_min(c->y + bytes[1], c->reader->picture.height);
    return true;
}

bool gb_bmp_expand_runs(gb_reader *reader, int bits, unsigned char *indices, int *rows) {
    cursor c = {reader, indices, .bits = bits};
    for (unsigned char pair[2]; gb_input_read(reader->input, pair, sizeof pair); *rows = c.y) {
        if (pair[0] == 0 && pair[1] == END_OF_PICTURE) {
            *rows = reader->picture.height;
            return true;
        }
        if (!(pair[0] > 0 ? put_pixels(&c, pair + 1, pair[0], true) : take_escape(&c, pair[1])))
            break;
    }
    return false;
}
