/* Single samples of any type, for conversions that are seldom on the fast path. */
#ifndef GB_TOOL_FORMATS_SAMPLES_H
#define GB_TOOL_FORMATS_SAMPLES_H

#include "base/numbers.h"
#include "tool/metadata/picture.h"

GB_INLINE float gb_get_sample(const void *row, size_t index, gpublur_sample_type type) {
    if (type == GPUBLUR_F32)
        return ((const float *)row)[index];
    return (float)(type == GPUBLUR_U8 ? ((const uint8_t *)row)[index] : ((const uint16_t *)row)[index]);
}

/* `value` is within the type's range. */
GB_INLINE void gb_put_sample(void *row, size_t index, gpublur_sample_type type, float value) {
    if (type == GPUBLUR_F32)
        ((float *)row)[index] = value;
    else if (type == GPUBLUR_U8)
        ((uint8_t *)row)[index] = (uint8_t)(value + 0.5F);
    else
        ((uint16_t *)row)[index] = (uint16_t)(value + 0.5F);
}

/* Opaque middle grey, which stands in for what a damaged file has lost. In CMYK it is black ink alone. */
static inline void gb_fill_grey(void *pixels, size_t count, const gb_picture *picture) {
    const float full = (float)gb_picture_full_scale(picture);
    const size_t channels = (size_t)picture->channels;
    for (size_t i = 0; i < count * channels; i++) {
        const bool is_last = i % channels == channels - 1,
                   is_full = picture->cmyk ? !is_last : is_last && gb_picture_has_alpha(picture);
        gb_put_sample(pixels, i, picture->type, is_full ? full : full / 2);
    }
}

/* From a row of RGB that is all grey to one of a single channel, in place. Any alpha stays. */
static inline void gb_keep_one_colour(unsigned char *row, const gb_picture *grey) {
    const size_t channels = (size_t)grey->channels;
    for (size_t x = 0; x < (size_t)grey->width; x++)
        for (size_t c = 0; c < channels; c++)
            gb_put_sample(row, x * channels + c, grey->type,
                          gb_get_sample(row, x * (channels + 2) + 3 * c, grey->type));
}

/* That of JPEG and Netpbm. */
GB_INLINE float gb_luma(float red, float green, float blue) {
    return 0.299F * red + 0.587F * green + 0.114F * blue;
}

/* Between amounts of ink and gb_picture's samples, which are amounts of light. Alpha stays as it is. */
static inline void gb_invert_rows(void *rows, int count, const gb_picture *picture) {
    const float full = (float)gb_picture_full_scale(picture);
    const size_t channels = (size_t)picture->channels, colours = channels - gb_picture_has_alpha(picture);
    for (size_t pixel = 0; pixel < (size_t)picture->width * (size_t)count; pixel++)
        for (size_t i = pixel * channels; i < pixel * channels + colours; i++)
            gb_put_sample(rows, i, picture->type, full - gb_get_sample(rows, i, picture->type));
}

#endif
