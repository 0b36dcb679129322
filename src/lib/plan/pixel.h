/* Between stored samples and the floats that filters work on. These functions define the arithmetic:
 * the kernels and plain C call them, and vector code does the same operations in the same order.
 * Working values keep the input's scale, so plain samples convert exactly. Free of system headers. */
#ifndef GB_LIB_PLAN_PIXEL_H
#define GB_LIB_PLAN_PIXEL_H

#include "base/numbers.h"

/* The values of gpublur_sample_type. */
enum {
    GB_U8,
    GB_U16,
    GB_F32
};

enum {
    GB_MAX_CHANNELS = 4
};

/* The sRGB curve is read from a table of straight segments, 128 to an octave, from 2^-9 to 1. The
 * error is at most h^2 / 8 * max|f''| = 2^-14 / 8 * 0.26 of full scale, an eighth of a 16-bit level. */
enum {
    GB_CURVE_SHIFT = 16,
    GB_CURVE_FIRST = (127 - 9) << (23 - GB_CURVE_SHIFT),
    GB_CURVE_SEGMENTS = (9 << (23 - GB_CURVE_SHIFT)) + 1
};
#define GB_CURVE_KNEE 0.0031308f
#define GB_CURVE_TOE 12.92f

/* Alpha within 2^-18 of full scale counts as opaque. It is wider than the rounding of any sum of
 * weights, and moves a 16-bit colour by a quarter of a level at most. */
#define GB_OPAQUE_SHARE (1.0f - 3.8146973e-6f)

/* The float just below a half. Adding it and dropping the fraction rounds every float correctly, halves
 * up; with 0.5 this very number would come out as 1. */
#define GB_HALF 0.49999997f

/* How one image's samples relate to working values. */
typedef struct gb_encoding {
    /* Linear light, or null. In an input: the working value of each sample. In an output: offset and
     * slope of each segment of the curve. */
    const GB_GLOBAL float *curve;
    int type, channels;
    int colours;  /* the leading channels, which the curve and alpha weighting apply to */
    int weighted; /* working colour is multiplied by alpha */
    int overlay;  /* output: pixels that come out opaque keep what the image already holds */
    float full;   /* the working value of white, and of opaque alpha */
    float inverse_full;
    float max;   /* the largest integer sample */
    float scale; /* output: samples per working unit */
} gb_encoding;

GB_INLINE int gb_sample_bytes(int type) {
    return 1 << type;
}

GB_INLINE int gb_pixel_bytes(const gb_encoding *encoding) {
    return encoding->channels << encoding->type;
}

/* Turns the samples of one pixel, given as floats, into working values. */
GB_INLINE void gb_decode_pixel(const gb_encoding *encoding, int channels, float *pixel) {
    const float coverage = pixel[channels - 1] * encoding->inverse_full;
    for (int c = 0; c < channels; c++) {
        if (encoding->curve && c < encoding->colours)
            pixel[c] = encoding->curve[(int)(pixel[c] < encoding->max ? pixel[c] : encoding->max)];
        if (encoding->weighted && c < channels - 1)
            pixel[c] *= coverage;
    }
}

/* A NaN becomes 0. */
GB_INLINE float gb_saturate(float value, float max) {
    const float positive = value > 0.0f ? value : 0.0f;
    return positive < max ? positive : max;
}

GB_INLINE float gb_apply_curve(const gb_encoding *encoding, float value) {
    const float light = gb_saturate(value * encoding->inverse_full, 1.0f);
    const int bits = (int)gb_float_bits(light);
    const int segment = 2 * gb_max((bits >> GB_CURVE_SHIFT) - GB_CURVE_FIRST, 0);
    const float curved = __builtin_fmaf(light, encoding->curve[segment + 1], encoding->curve[segment]);
    return light <= GB_CURVE_KNEE ? value * GB_CURVE_TOE : curved;
}

GB_INLINE int gb_is_opaque(const gb_encoding *encoding, float alpha) {
    return alpha >= encoding->full * GB_OPAQUE_SHARE && alpha <= encoding->full * (2.0f - GB_OPAQUE_SHARE);
}

/* Divides colour by alpha. Colour is 0 wherever the stored alpha will be. */
GB_INLINE void gb_unweight_pixel(const gb_encoding *encoding, int channels, float *pixel) {
    const float alpha = pixel[channels - 1];
    if (encoding->type == GB_F32) {
        const float coverage = GB_DIVIDE(alpha, encoding->full);
        for (int c = 0; c < channels - 1; c++)
            pixel[c] = alpha == 0.0f ? 0.0f : GB_DIVIDE(pixel[c], coverage);
    } else if (!gb_is_opaque(encoding, alpha)) {
        const float gain =
            __builtin_fmaf(alpha, encoding->scale, GB_HALF) >= 1.0f ? GB_DIVIDE(encoding->full, alpha) : 0.0f;
        for (int c = 0; c < channels - 1; c++)
            pixel[c] *= gain;
    }
}

/* Turns the working values of one pixel into samples: floats as they are to be stored, integers in
 * range and with a half added, so that dropping the fraction rounds them. */
GB_INLINE void gb_encode_pixel(const gb_encoding *encoding, int channels, float *pixel) {
    if (encoding->weighted)
        gb_unweight_pixel(encoding, channels, pixel);
    for (int c = 0; c < channels; c++) {
        if (encoding->curve && c < encoding->colours)
            pixel[c] = gb_apply_curve(encoding, pixel[c]);
        if (encoding->type == GB_F32)
            pixel[c] *= encoding->scale;
        else
            pixel[c] = gb_saturate(__builtin_fmaf(pixel[c], encoding->scale, GB_HALF), encoding->max);
    }
}

#endif
