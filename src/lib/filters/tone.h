/* Shared with the kernel. Brightness, contrast, saturation and a tint come to one affine map of each pixel.
 */
#ifndef GB_LIB_FILTERS_TONE_H
#define GB_LIB_FILTERS_TONE_H

#include "lib/plan/parameters.h"

/* Its values. */
enum {
    GB_TONE_GAIN,      /* of red, green and blue, or of grey */
    GB_TONE_OF_LUMA,   /* how much of their luma is added to each */
    GB_TONE_LAST_GAIN, /* of a second or a fourth channel */
    GB_TONE_FLOOR,     /* below which no result goes */
    GB_TONE_OFFSETS    /* one for each channel */
};

/* Its options. */
enum {
    GB_TONE_CARRIES_ALPHA, /* the offsets are multiplied by alpha, as colour is */
    GB_TONE_BLUE_FIRST
};

GB_INLINE void gb_tone_pixel(const gb_parameters *p, int channels, float *pixel) {
    const float of_luma = p->values[GB_TONE_OF_LUMA],
                share = channels % 2 == 0 && p->options[GB_TONE_CARRIES_ALPHA] ? pixel[channels - 1] : 1.0f;
    const float first = p->options[GB_TONE_BLUE_FIRST] ? 0.072f : 0.213f,
                third = p->options[GB_TONE_BLUE_FIRST] ? 0.213f : 0.072f;
    const float luma =
        channels < 3
            ? 0
            : __builtin_fmaf(first, pixel[0],
                             __builtin_fmaf(0.715f, pixel[1 % channels], third * pixel[2 % channels]));
    const float grey = of_luma != 0 ? of_luma * luma : 0;
    GB_UNROLL
    for (int c = 0; c < channels; c++) {
        const int is_last = channels % 2 == 0 && c == channels - 1;
        const float value =
            __builtin_fmaf(p->values[is_last ? GB_TONE_LAST_GAIN : GB_TONE_GAIN], pixel[c],
                           __builtin_fmaf(p->values[GB_TONE_OFFSETS + c], share, is_last ? 0 : grey));
        pixel[c] = value < p->values[GB_TONE_FLOOR] ? p->values[GB_TONE_FLOOR] : value;
    }
}

#endif
