#include "tool/labels/mask.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "tool/formats/samples.h"
#include "tool/formats/storage.h"

static uint16_t *row_of(const gb_mask *mask, int y) {
    return (uint16_t *)mask->samples.data + (size_t)y * (size_t)mask->width;
}

bool gb_mask_allocate(gb_mask *mask, int width, int height, gb_error *error) {
    mask->width = width;
    mask->height = height;
    return gb_buffer_reserve(&mask->samples, (size_t)width * (size_t)height * sizeof(uint16_t), error);
}

void gb_mask_set_row(gb_mask *mask, int y, const gb_picture *picture, const unsigned char *pixels) {
    const size_t channels = (size_t)picture->channels;
    const float full = (float)gb_picture_full_scale(picture);
    for (size_t i = 0; i < (size_t)mask->width; i++) {
        float sample[4] = {0};
        for (size_t c = 0; c < channels; c++)
            sample[c] = gb_get_sample(pixels, i * channels + c, picture->type) / full;
        const float light = channels < 3 ? sample[0] : gb_luma(sample[0], sample[1], sample[2]);
        const float share =
            channels % 2 == 0 ? light * sample[channels - 1] : light; /* in CMYK, black ink does the same */
        /* However faint, it stays above 0, which redact takes as full. */
        gb_put_sample(row_of(mask, y), i, GPUBLUR_U16,
                      share > 0 ? fmaxf(gb_saturate(share, 1) * UINT16_MAX, 1) : 0);
    }
}

bool gb_is_grey_row(const gb_picture *picture, const unsigned char *pixels) {
    const size_t sample = (size_t)1 << picture->type;
    for (int x = 0; !gb_picture_is_grey(picture) && x < picture->width;
         x++, pixels += gb_picture_pixel_bytes(picture))
        if (memcmp(pixels, pixels + sample, 2 * sample) != 0)
            return false;
    return true;
}

static bool is_listed(double value, const gb_mask_values *values) {
    return value >= 0 && value <= GB_MAX_MASK_VALUE && value == floor(value) &&
           bsearch(&(uint64_t){(uint64_t)value}, values->list, values->count, sizeof *values->list,
                   gb_by_key);
}

bool gb_mask_set_row_of_labels(gb_mask *mask, int y, const gb_picture *picture, const unsigned char *pixels,
                               const gb_mask_values *values) {
    const size_t channels = (size_t)picture->channels, colours = gb_picture_is_grey(picture) ? 1 : 3;
    const double scale = gb_storage_scale(picture->storage);
    for (size_t x = 0; x < (size_t)mask->width; x++) {
        bool is_wanted = !values->all_but_zero &&
                         is_listed(scale * gb_get_sample(pixels, x * channels, picture->type), values);
        for (size_t c = 0; values->all_but_zero && c < colours; c++)
            is_wanted |= gb_get_sample(pixels, x * channels + c, picture->type) != 0;
        row_of(mask, y)[x] = is_wanted ? UINT16_MAX : 0;
    }
    return values->all_but_zero || gb_is_grey_row(picture, pixels);
}

static unsigned stored_sample(const gb_mask *shown, const gb_picture *stored, gb_turn_kind turn, int x,
                              int y) {
    x = gb_min(x, stored->width - 1);
    y = gb_min(y, stored->height - 1);
    x = turn.from_right ? stored->width - 1 - x : x;
    y = turn.from_bottom ? stored->height - 1 - y : y;
    return turn.sideways ? row_of(shown, x)[y] : row_of(shown, y)[x];
}

bool gb_mask_as_stored(gb_mask *mask, const gb_mask *shown, const gb_picture *stored, int shift_x,
                       int shift_y, gb_error *error) {
    if (!gb_mask_allocate(mask, gb_ceil_div(stored->width, 1 << shift_x),
                          gb_ceil_div(stored->height, 1 << shift_y), error))
        return false;
    const gb_turn_kind turn = gb_turn_of(stored);
    const int count = 1 << (shift_x + shift_y);
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            unsigned sum =
                (unsigned)count - 1; /* rounded up, so that nothing that was covered ends up bare */
            for (int i = 0; i < count; i++)
                sum += stored_sample(shown, stored, turn, (x << shift_x) + i % (1 << shift_x),
                                     (y << shift_y) + (i >> shift_x));
            row_of(mask, y)[x] = (uint16_t)(sum >> (shift_x + shift_y));
        }
    }
    return true;
}

static void whiten(const gb_mask *mask, gb_rectangle area) {
    for (int y = area.rows.first; y < area.rows.end; y++)
        memset(row_of(mask, y) + area.columns.first, 0xff,
               (size_t)gb_span_size(area.columns) * sizeof(uint16_t));
}

/* `any` becomes the sum of the coverage down some rows. */
static void cover_rows(float *any, float *spare, const gb_selection *selection, gb_span rows) {
    memset(any, 0, (size_t)selection->width * sizeof *any);
    for (int y = rows.first; y < gb_min(rows.end, selection->height); y++) {
        gb_cover_row(spare, selection, (gb_span){0, selection->width}, y);
        for (int x = 0; x < selection->width; x++)
            any[x] += spare[x];
    }
}

/* `any` is room for two rows. */
static void whiten_units(const gb_mask *mask, const gb_selection *selection, int unit_x, int unit_y, int ring,
                         float *any) {
    memset(mask->samples.data, 0, mask->samples.size);
    for (int top = 0; top < mask->height; top += unit_y) {
        cover_rows(any, any + mask->width, selection, (gb_span){top, top + unit_y});
        for (int x = 0; x < mask->width; x++) {
            if (any[x] == 0)
                continue;
            const int left = x - x % unit_x;
            whiten(mask, gb_grow_rectangle((gb_rectangle){{left, left + unit_x}, {top, top + unit_y}}, ring,
                                           ring, selection));
            x = left + unit_x - 1;
        }
    }
}

bool gb_mask_of_units(gb_mask *mask, const gpublur_selection *selection, const gb_picture *picture,
                      int unit_x, int unit_y, int ring, gb_error *error) {
    gb_selection own;
    gb_buffer rows = {0};
    const bool made =
        gb_selection_open(&own, selection, selection->mask, picture->width, picture->height, error) &&
        gb_mask_allocate(mask, own.width, own.height, error) &&
        gb_buffer_reserve(&rows, 2 * (size_t)own.width * sizeof(float), error);
    if (made)
        whiten_units(mask, &own, unit_x, unit_y, ring, (float *)rows.data);
    gb_buffer_free(&rows);
    gb_selection_close(&own);
    return made;
}

bool gb_mask_covers(const gb_mask *mask, int x, int y) {
    return row_of(mask, y)[x] > 0;
}

double gb_mask_brightest(const gb_mask *mask) {
    int most = 0;
    for (size_t i = 0; i < (size_t)mask->width * (size_t)mask->height; i++)
        most = gb_max(most, row_of(mask, 0)[i]);
    return (double)most / UINT16_MAX;
}

gpublur_image gb_mask_image(const gb_mask *mask) {
    gpublur_image image = GPUBLUR_IMAGE_INIT;
    image.pixels = mask->samples.data;
    image.stride = (size_t)mask->width * sizeof(uint16_t);
    image.width = (uint32_t)mask->width;
    image.height = (uint32_t)mask->height;
    image.channels = 1;
    image.type = GPUBLUR_U16;
    image.max_value = UINT16_MAX;
    return image;
}
