#ifndef GB_TOOL_LABELS_MASK_H
#define GB_TOOL_LABELS_MASK_H

#include "base/buffer.h"
#include "lib/internal.h"
#include "tool/metadata/turn.h"

typedef struct gb_mask {
    int width, height;
    gb_buffer samples; /* 16-bit grey, packed */
} gb_mask;

/* Each makes a mask in one that is all zeros. Free its samples even if that fails. */

/* Its samples are still to be set. */
bool gb_mask_allocate(gb_mask *mask, int width, int height, gb_error *error);

/* Turned the way that a picture of its size is stored, and averaged down by powers of two. */
bool gb_mask_as_stored(gb_mask *mask, const gb_mask *shown, const gb_picture *stored, int shift_x,
                       int shift_y, gb_error *error);

/* White on each unit of a grid that the selection touches, and on `ring` pixels around. */
bool gb_mask_of_units(gb_mask *mask, const gb_selection *selection, int unit_x, int unit_y, int ring,
                      gb_error *error);

/* Sets row y to each pixel's brightness times its alpha, so that a white shape on nothing works too. */
void gb_mask_set_row(gb_mask *mask, int y, const gb_picture *picture, const unsigned char *pixels);

bool gb_mask_covers(const gb_mask *mask, int x, int y);

/* As a mask of class numbers is, or a black shape on nothing. */
bool gb_mask_is_dark(const gb_mask *mask);

gpublur_image gb_mask_image(const gb_mask *mask);

#endif
