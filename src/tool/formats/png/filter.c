/* Filtering. No byte depends on another's result, and all arithmetic stays in 8 bits, so the compiler
 * turns these loops into vector code on any architecture. */
#include "tool/formats/png/filters.h"

#include "base/numbers.h"

GB_INLINE uint8_t least(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

GB_INLINE uint8_t distance(uint8_t a, uint8_t b) {
    const uint8_t low = least(a, b);
    return (uint8_t)(a - low) | (uint8_t)(b - low);
}

GB_INLINE uint8_t mask(bool set) {
    return set ? UINT8_MAX : 0;
}

/* With ?: the compiler threads the conditions into branches, and then gives up on vectors. */
GB_INLINE uint8_t choose(bool first, uint8_t a, uint8_t b) {
    return b ^ ((a ^ b) & mask(first));
}

/* The standard measures each neighbour's distance from left + above - corner. If left and above lie on the
 * same side of the corner, the corner is the farthest; if not, its distance is the difference of theirs. */
GB_INLINE uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
    const uint8_t from_left = distance(above, corner), from_above = distance(left, corner);
    const uint8_t same_side = mask(least(left, corner) == corner) ^ mask(least(above, corner) != corner);
    const uint8_t from_corner = distance(from_left, from_above) | same_side;
    const uint8_t from_nearer = least(from_left, from_above);
    const uint8_t nearer = choose(from_left == from_nearer, left, above);
    return choose(least(from_nearer, from_corner) == from_nearer, nearer, corner);
}

static void filter_with_sub(uint8_t *restrict out, const uint8_t *row, gb_png_row_shape shape) {
    for (size_t i = 0; i < shape.pixel_bytes; i++)
        out[i] = row[i];
    for (size_t i = shape.pixel_bytes; i < shape.bytes; i++)
        out[i] = (uint8_t)(row[i] - row[i - shape.pixel_bytes]);
}

static void filter_with_paeth(uint8_t *restrict out, const uint8_t *row, const uint8_t *above,
                              gb_png_row_shape shape) {
    for (size_t i = 0; i < shape.pixel_bytes; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    const size_t step = shape.pixel_bytes, count = shape.bytes - step;
    for (size_t i = 0; i < count; i++)
        out[i + step] = (uint8_t)(row[i + step] - paeth(row[i], above[i + step], above[i]));
}

void gb_png_filter_row(uint8_t *filtered, const uint8_t *row, const uint8_t *above, gb_png_row_shape shape) {
    filtered[0] = above ? GB_PNG_PAETH : GB_PNG_SUB;
    if (above)
        filter_with_paeth(filtered + 1, row, above, shape);
    else
        filter_with_sub(filtered + 1, row, shape);
}
