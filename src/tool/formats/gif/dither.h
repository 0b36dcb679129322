/* From colours to a palette's indices, by Floyd and Steinberg's diffusion of errors. Without it a blur shows
 * bands. */
#ifndef GB_TOOL_FORMATS_GIF_DITHER_H
#define GB_TOOL_FORMATS_GIF_DITHER_H

#include "tool/formats/gif/palette.h"

typedef struct gb_ditherer {
    const gb_palette *palette;
    const gb_picture *picture;
    uint32_t *known;  /* recent colours, each with its nearest index in the top byte */
    int (*errors)[3]; /* for the next row, in sixteenths */
} gb_ditherer;

/* `scratch` has GB_PALETTE_MEMORY, and the picture is no wider than a GIF can be. */
gb_ditherer gb_begin_dithering(const gb_palette *palette, const gb_picture *picture, void *scratch);

/* The rows come in order. */
void gb_dither_row(gb_ditherer *ditherer, const unsigned char *pixels, unsigned char *indices);

#endif
