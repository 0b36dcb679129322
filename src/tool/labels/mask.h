#ifndef GB_TOOL_LABELS_MASK_H
#define GB_TOOL_LABELS_MASK_H

#include "base/buffer.h"
#include "lib/internal.h"
#include "tool/metadata/turn.h"

typedef struct gb_mask {
    int width, height;
    gb_buffer samples; /* 16-bit grey, packed */
    bool is_blank;     /* as it was read, it would hide nothing, or next to nothing */
} gb_mask;

/* Samples are read as floats, which keep no larger number exactly. */
enum {
    GB_MAX_MASK_VALUE = (1 << 24) - 1
};

/* For a mask that holds labels: those that are filtered. */
typedef struct gb_mask_values {
    const uint64_t *list; /* in order */
    size_t count;
    bool all_but_zero;
} gb_mask_values;

static inline bool gb_mask_holds_labels(const gb_mask_values *values) {
    return values->count > 0 || values->all_but_zero;
}

/* Each makes a mask in one that is all zeros. Free its samples even if that fails. */

/* Its samples are still to be set. */
bool gb_mask_allocate(gb_mask *mask, int width, int height, gb_error *error);

/* Turned the way that a picture of its size is stored, and averaged down by powers of two. */
bool gb_mask_as_stored(gb_mask *mask, const gb_mask *shown, const gb_picture *stored, int shift_x,
                       int shift_y, gb_error *error);

/* White on each unit of a grid that the selection touches, and on `ring` pixels around. */
bool gb_mask_of_units(gb_mask *mask, const gpublur_selection *selection, const gb_picture *picture,
                      int unit_x, int unit_y, int ring, gb_error *error);

/* Sets row y to each pixel's brightness times its alpha, so that a white shape on nothing works too. */
void gb_mask_set_row(gb_mask *mask, int y, const gb_picture *picture, const unsigned char *pixels);

/* Sets it to white where a pixel's value is among those. False if one has a colour, and so no one value. */
bool gb_mask_set_row_of_labels(gb_mask *mask, int y, const gb_picture *picture, const unsigned char *pixels,
                               const gb_mask_values *values);

bool gb_is_grey_row(const gb_picture *picture, const unsigned char *pixels);

bool gb_mask_covers(const gb_mask *mask, int x, int y);

/* From 0 to 1. */
double gb_mask_brightest(const gb_mask *mask);

gpublur_image gb_mask_image(const gb_mask *mask);

#endif
