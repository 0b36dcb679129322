/* Ordered dither from 16-bit samples whose low byte is a fraction of a level. Shared with the kernels, so
 * free of system headers. The pattern is anchored to the image, and a whole level stays as it is. */
#ifndef GB_LIB_FILTERS_DITHER_H
#define GB_LIB_FILTERS_DITHER_H

#include "base/numbers.h"

enum {
    GB_DITHER_BITS = 8,
    GB_DITHER_PERIOD = 16
};

/* Bayer's matrix, 0 to 255: the bits of x ^ y and of y, interleaved and reversed. */
GB_INLINE int gb_dither_threshold(int x, int y) {
    int threshold = 0;
    for (int bit = 0; bit < GB_DITHER_BITS / 2; bit++)
        threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return threshold;
}

/* With `weighted` alpha, colour is 0 wherever the stored alpha is. */
GB_INLINE void gb_dither_pixel(GB_GLOBAL unsigned char *out, const GB_GLOBAL unsigned short *in, int channels,
                               int threshold, int weighted) {
    const int visible = !weighted || (in[channels - 1] + threshold) >> GB_DITHER_BITS;
    for (int c = 0; c < channels; c++)
        out[c] = (unsigned char)(visible ? (in[c] + threshold) >> GB_DITHER_BITS : 0);
}

#endif
