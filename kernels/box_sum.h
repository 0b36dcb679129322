/* The running sum of GB_METHOD_BOX for one pixel. HANDLES_NON_FINITE comes from the build. */
#ifndef GB_KERNELS_BOX_SUM_H
#define GB_KERNELS_BOX_SUM_H

#include "pixels.h"

struct BoxSum {
    double sum[CHANNELS];
    int spoiled[CHANNELS]; /* how many values are not finite; they add 0 to the sum */

    GB_MEMBER void add(const BoxSum &other, int times = 1) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            sum[c] = __builtin_fma(double(times), other.sum[c], sum[c]);
            spoiled[c] = HANDLES_NON_FINITE ? spoiled[c] + times * other.spoiled[c] : 0;
        }
    }
};

GB_INLINE BoxSum box_term(const gb_box &box, const Pixel &pixel) {
    BoxSum term;
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        term.spoiled[c] = HANDLES_NON_FINITE && (bit_cast<unsigned>(pixel[c]) & 0x7f800000) == 0x7f800000;
        term.sum[c] = gb_box_term(&box, term.spoiled[c] ? 0 : pixel[c]);
    }
    return term;
}

/* `before` and `after` are the pixels just beyond the window, which count only if the box has a fraction. */
GB_INLINE Pixel box_result(const gb_box &box, BoxSum window, const Pixel &before, const Pixel &after) {
    if (box.fraction > 0) {
        BoxSum ends = box_term(box, before);
        ends.add(box_term(box, after));
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            window.sum[c] += box.fraction * ends.sum[c];
            window.spoiled[c] += ends.spoiled[c];
        }
        keep_branch();
    }
    Pixel result = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        result[c] = HANDLES_NON_FINITE && window.spoiled[c] > 0 ? bit_cast<float>(0x7fc00000)
                                                                : float(window.sum[c] * box.gain) * box.scale;
    return result;
}

#endif
