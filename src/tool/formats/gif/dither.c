#include "tool/formats/gif/dither.h"

#include <string.h>

#include "base/numbers.h"

enum {
    KNOWN_BITS = 18,
    /* An error that the palette cannot pay back would pile up, and spill into its neighbours as a streak. */
    MOST_ERROR = 32
};
_Static_assert((sizeof(uint32_t) << KNOWN_BITS) + sizeof(int[UINT16_MAX + 1][3]) <= GB_PALETTE_MEMORY,
               "both fit");

/* Every slot starts out with black, so each holds a true answer. */
gb_ditherer gb_begin_dithering(const gb_palette *palette, const gb_picture *picture, void *scratch) {
    uint32_t *known = scratch;
    const uint32_t black = (uint32_t)gb_nearest_colour(palette, (int[3]){0}) << 24;
    for (size_t i = 0; i < 1 << KNOWN_BITS; i++)
        known[i] = black;
    return (gb_ditherer){palette, picture, known,
                         memset(known + (1 << KNOWN_BITS), 0, sizeof(int[3]) * (size_t)(picture->width + 1))};
}

/* Near colours get near slots, since a blur's neighbours are alike. */
static int index_of(gb_ditherer *d, const int colour[3]) {
    const uint32_t key = (uint32_t)(colour[0] | colour[1] << 8 | colour[2] << 16);
    uint32_t *slot = &d->known[(colour[0] & 63) | (colour[1] & 63) << 6 | (colour[2] & 63) << 12];
    if ((*slot & 0xffffff) != key)
        *slot = key | (uint32_t)gb_nearest_colour(d->palette, colour) << 24;
    return (int)(*slot >> 24);
}

/* Of a pixel's error, 7 sixteenths go to the right, and 3, 5 and 1 to the row below. errors[x + 1] is for
 * pixel x. */
void gb_dither_row(gb_ditherer *d, const unsigned char *pixels, unsigned char *indices) {
    const gb_palette *palette = d->palette;
    const int channels = d->picture->channels, width = d->picture->width;
    int last[3] = {0}, before_last[3] = {0};
    for (int x = 0; x < width; x++, pixels += channels) {
        int wanted[3];
        for (int c = 0; c < 3; c++)
            wanted[c] = gb_clamp((16 * pixels[c] + d->errors[x + 1][c] + 7 * last[c] + 8) / 16, 0, UINT8_MAX);
        const bool is_hidden = gb_is_hidden(pixels, channels);
        const int index = is_hidden ? palette->count : index_of(d, wanted);
        indices[x] = (unsigned char)index;
        for (int c = 0; c < 3; c++) {
            const int error =
                is_hidden ? 0 : gb_clamp(wanted[c] - palette->colours[c][index], -MOST_ERROR, MOST_ERROR);
            d->errors[x][c] = 3 * error + 5 * last[c] + before_last[c];
            before_last[c] = last[c];
            last[c] = error;
        }
    }
    for (int c = 0; c < 3; c++)
        d->errors[width][c] = 5 * last[c] + before_last[c];
}
