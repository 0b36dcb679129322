/* Choosing a frame's colours. A blur uses few of all colours, and very finely, so no fixed grid of them will
 * do. */
#ifndef GB_TOOL_FORMATS_GIF_PALETTE_H
#define GB_TOOL_FORMATS_GIF_PALETTE_H

#include "base/buffer.h"
#include "tool/metadata/picture.h"

enum {
    GB_PALETTE_SIZE = 256,
    GB_PALETTE_MEMORY = 4 << 20 /* of the scratch buffer */
};

typedef struct gb_palette {
    int count;
    int16_t colours[3][GB_PALETTE_SIZE]; /* by channel, for the search's vectors */
    bool is_exact;                       /* it has every colour of the frame */
    bool has_hidden;                     /* pixels, whose index is `count` */
    bool has_translucent;
} gb_palette;

/* GIF's pixels are either there or not. */
static inline bool gb_is_hidden(const unsigned char *pixel, int channels) {
    return channels == 4 && pixel[3] < 128;
}

/* For packed RGB or RGBA. */
void gb_choose_palette(gb_palette *palette, const gb_picture *picture, const unsigned char *pixels,
                       void *scratch);

int gb_nearest_colour(const gb_palette *palette, const int colour[3]);

#endif
