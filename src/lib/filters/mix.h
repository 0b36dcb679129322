/* The last stage of the filters that are made of others. Shared with the kernel.
 *
 * Its source is what those have made, as working values, from (reach_x, reach_y) on. Its side is the picture,
 * which may be smaller than the output, and lies at (GB_MIX_LEFT, GB_MIX_TOP). */
#ifndef GB_LIB_FILTERS_MIX_H
#define GB_LIB_FILTERS_MIX_H

#include "lib/plan/parameters.h"
#include "lib/plan/pixel.h"

/* Its options. */
enum {
    GB_MIX_KIND,
    GB_MIX_LEFT,
    GB_MIX_TOP
};

enum {
    GB_MIX_GLOW,
    GB_MIX_HIGHPASS,
    GB_MIX_SHADOW,
    GB_MIX_BACKDROP,
    GB_MIX_KINDS
};

/* Its values. */
enum {
    GB_MIX_AMOUNT, /* of the glow, or the grey that a high pass adds */
    GB_MIX_FULL,
    GB_MIX_INVERSE_FULL,
    GB_MIX_ALPHA, /* what the last channel is: one of the three below */
    GB_MIX_COLOUR /* of the shadow, times its opacity; a share for each channel */
};

enum {
    GB_NO_ALPHA,
    GB_PLAIN_ALPHA,
    GB_CARRIED_ALPHA
};

/* Where the picture is translucent, light brings as much alpha as it needs to show. */
GB_INLINE void gb_add_glow(const float *values, int alpha, int channels, float *pixel, const float *glow) {
    const float own = pixel[channels - 1];
    float brightest = 0;
    GB_UNROLL
    for (int c = 0; c < channels; c++) {
        pixel[c] = __builtin_fmaf(values[GB_MIX_AMOUNT], glow[c], pixel[c]);
        brightest = c < channels - 1 && glow[c] > brightest ? glow[c] : brightest;
    }
    const float cover = gb_saturate(brightest * values[GB_MIX_AMOUNT] * values[GB_MIX_INVERSE_FULL], 1);
    pixel[channels - 1] = alpha == GB_NO_ALPHA      ? pixel[channels - 1]
                          : alpha == GB_PLAIN_ALPHA ? own
                                                    : __builtin_fmaf(values[GB_MIX_FULL] - own, cover, own);
}

GB_INLINE void gb_take_high_pass(const float *values, int alpha, int channels, float *pixel,
                                 const float *blurred) {
    const float own = pixel[channels - 1], around = blurred[channels - 1];
    const float share = alpha != GB_CARRIED_ALPHA ? 1
                        : around > 0              ? GB_DIVIDE(own, around)
                                                  : 0,
                grey = values[GB_MIX_AMOUNT] * (alpha == GB_CARRIED_ALPHA ? own : values[GB_MIX_FULL]);
    GB_UNROLL
    for (int c = 0; c < channels; c++)
        pixel[c] = __builtin_fmaf(-share, blurred[c], pixel[c]) + grey;
    pixel[channels - 1] = alpha == GB_NO_ALPHA ? pixel[channels - 1] : own;
}

GB_INLINE void gb_lay_over(const float *values, int alpha, int is_shadow, int channels, float *pixel,
                           const float *under) {
    const float shown = 1 - gb_saturate(pixel[channels - 1] * values[GB_MIX_INVERSE_FULL], 1);
    GB_UNROLL
    for (int c = 0; c < channels; c++) {
        const float behind = is_shadow ? values[GB_MIX_COLOUR + c] * under[channels - 1] : under[c];
        pixel[c] = alpha == GB_CARRIED_ALPHA ? __builtin_fmaf(shown, behind, pixel[c]) : pixel[c];
    }
}

/* `pixel` is the picture's, and becomes the result. */
GB_INLINE void gb_mix_pixel(const gb_parameters *p, int kind, int channels, float *pixel, const float *made) {
    const int alpha = channels % 2 == 0 ? (int)p->values[GB_MIX_ALPHA] : GB_NO_ALPHA;
    if (kind == GB_MIX_GLOW)
        gb_add_glow(p->values, alpha, channels, pixel, made);
    else if (kind == GB_MIX_HIGHPASS)
        gb_take_high_pass(p->values, alpha, channels, pixel, made);
    else
        gb_lay_over(p->values, alpha, kind == GB_MIX_SHADOW, channels, pixel, made);
}

#endif
