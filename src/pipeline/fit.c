#include "pipeline/fit.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"

static bool is_colour(const gb_picture *picture) {
    return picture->channels >= 3;
}

gb_picture gb_fit_picture(const gb_picture *picture, const gb_format *format) {
    gb_picture fitted = *picture;
    fitted.max_value = 0;
    if (!(format->types & GB_BIT(fitted.type))) /* then the deepest that it has */
        fitted.type = (gpublur_sample_type)(31 - __builtin_clz(format->types));
    if (!(format->channel_counts & GB_BIT(fitted.channels)))
        fitted.channels = is_colour(picture) ? 3 : 1;
    if (!(format->channel_counts & GB_BIT(fitted.channels)))
        fitted.channels = is_colour(picture) ? 1 : 3;
    return fitted;
}

static void add_loss(char *text, size_t size, bool lost, const char *what) {
    const size_t used = strlen(text);
    if (lost)
        snprintf(text + used, size - used, "%s%s", used ? ", " : "", what);
}

void gb_fit_losses(char *text, size_t size, const gb_picture *from, const gb_picture *to,
                   const gb_format *format) {
    text[0] = '\0';
    add_loss(text, size, gb_picture_has_alpha(from) && !gb_picture_has_alpha(to),
             "transparency (flattened on white)");
    add_loss(text, size, is_colour(from) && !is_colour(to), "colour (turned to grey)");
    add_loss(text, size, format->bilevel, "greys (rounded to black or white)");
    add_loss(text, size, from->type == GPUBLUR_U16 && to->type == GPUBLUR_U8,
             "16-bit samples (rounded to 8 bits)");
    add_loss(text, size, from->type == GPUBLUR_F32 && to->type != GPUBLUR_F32,
             "float samples (clipped and rounded)");
}

GB_INLINE float get(const void *row, size_t index, gpublur_sample_type type) {
    if (type == GPUBLUR_F32)
        return ((const float *)row)[index];
    return (float)(type == GPUBLUR_U8 ? ((const uint8_t *)row)[index] : ((const uint16_t *)row)[index]);
}

GB_INLINE void put(void *row, size_t index, gpublur_sample_type type, float value) {
    if (type == GPUBLUR_F32)
        ((float *)row)[index] = value;
    else if (type == GPUBLUR_U8)
        ((uint8_t *)row)[index] = (uint8_t)(value + 0.5F);
    else
        ((uint16_t *)row)[index] = (uint16_t)(value + 0.5F);
}

GB_INLINE void fit_row_of(void *row, size_t width, size_t from, size_t to, gpublur_sample_type type) {
    const float white = type == GPUBLUR_F32 ? 1 : type == GPUBLUR_U8 ? UINT8_MAX : UINT16_MAX;
    for (size_t i = 0; i < width; i++) {
        const size_t x = to > from ? width - 1 - i : i; /* a row that grows is rewritten from its end */
        const float alpha = from % 2 == 0 ? get(row, x * from + from - 1, type) : white;
        float rgb[3];
        for (size_t c = 0; c < 3; c++) {
            rgb[c] = get(row, x * from + (from >= 3 ? c : 0), type);
            if (alpha != white)
                rgb[c] += (white - rgb[c]) * (1 - alpha / white);
        }
        if (from >= 3 && to == 1) /* the luma of JPEG and Netpbm */
            rgb[0] = 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2];
        for (size_t c = 0; c < to && c < 3; c++)
            put(row, x * to + c, type, rgb[c]);
    }
}

void gb_fit_row(unsigned char *row, int channels, const gb_picture *to) {
    if (channels == 4 && to->channels == 3 &&
        to->type == GPUBLUR_U8) /* the common case gets its own copy of the loop */
        fit_row_of(row, (size_t)to->width, 4, 3, GPUBLUR_U8);
    else
        fit_row_of(row, (size_t)to->width, (size_t)channels, (size_t)to->channels, to->type);
}
