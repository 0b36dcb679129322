/* Unfiltering. Each pixel needs the one before it, so the lanes of a vector are one pixel's bytes, and what
 * counts is how few steps lie between one pixel's result and the next. Spare lanes compute on the next
 * pixel's bytes, and the next store overwrites what they leave. */
#include <string.h>

#include "base/numbers.h"
#include "tool/formats/png/filters.h"

typedef int16_t lanes __attribute__((vector_size(16)));
typedef uint8_t lane_bytes __attribute__((vector_size(8), aligned(1), may_alias));
typedef uint8_t wide_bytes __attribute__((vector_size(16)));
typedef uint64_t wide_words __attribute__((vector_size(16)));

GB_INLINE lanes load(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (lanes)__builtin_shufflevector((wide_bytes)(wide_words){word, 0}, (wide_bytes){0}, 0, 16, 1, 17, 2,
                                          18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

GB_INLINE void store(uint8_t *bytes, lanes values) {
    *(lane_bytes *)bytes = __builtin_convertvector(values, lane_bytes);
}

GB_INLINE lanes choose(lanes mask, lanes if_set, lanes if_clear) {
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

/* Adds bytes without carrying into the lanes' upper halves. */
GB_INLINE lanes add_bytes(lanes a, lanes b) {
    return (lanes)((wide_bytes)a + (wide_bytes)b);
}

static void undo_sub(uint8_t *row, const uint8_t *in, gb_png_row_shape shape) {
    lane_bytes left = {0};
    for (size_t i = 0; i < shape.bytes; i += shape.pixel_bytes) {
        left += *(const lane_bytes *)(in + i);
        *(lane_bytes *)(row + i) = left;
    }
}

static void undo_up(uint8_t *restrict row, const uint8_t *in, const uint8_t *above, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        row[i] = (uint8_t)(in[i] + above[i]);
}

static void undo_average(uint8_t *row, const uint8_t *in, const uint8_t *above, gb_png_row_shape shape) {
    lanes left = {0};
    for (size_t i = 0; i < shape.bytes; i += shape.pixel_bytes) {
        left = add_bytes(load(in + i), (left + load(above + i)) >> 1);
        store(row + i, left);
    }
}

/* Seen as a function of left, Paeth's guess is left itself outside an interval that depends on the row
 * above alone, and inside it changes once from the corner to the pixel above. With d = above - corner and
 * u = left - corner, both negated if d is negative: it is left unless -2d < u < d, and then it is above
 * if 2u >= -d. So only three comparisons and two choices have to wait for the previous pixel. */
static void undo_paeth(uint8_t *row, const uint8_t *in, const uint8_t *above, gb_png_row_shape shape) {
    lanes left = {0}, corner = {0};
    for (size_t i = 0; i < shape.bytes; i += shape.pixel_bytes) {
        const lanes up = load(above + i), flip = corner > up;
        /* Complementing all three negates their differences. */
        const lanes base = corner ^ flip, top = up ^ flip, d = top - base, flipped = left ^ flip;
        const lanes inside = (flipped > base - d - d) & (top > flipped);
        const lanes from_row_above = choose(base - (d >> 1) > flipped, corner, up);
        left = add_bytes(load(in + i), choose(inside, from_row_above, left));
        store(row + i, left);
        corner = up;
    }
}

bool gb_png_unfilter_row(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                         gb_png_row_shape shape) {
    switch (filtered[0]) {
    case GB_PNG_NONE:
        memcpy(row, filtered + 1, shape.bytes);
        return true;
    case GB_PNG_SUB:
        undo_sub(row, filtered + 1, shape);
        return true;
    case GB_PNG_UP:
        undo_up(row, filtered + 1, above, shape.bytes);
        return true;
    case GB_PNG_AVERAGE:
        undo_average(row, filtered + 1, above, shape);
        return true;
    case GB_PNG_PAETH:
        undo_paeth(row, filtered + 1, above, shape);
        return true;
    default:
        return false;
    }
}
