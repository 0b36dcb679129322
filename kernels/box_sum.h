/* The running sum of GB_METHOD_BOX for one pixel. CAREFUL comes from the build. */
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
            spoiled[c] = CAREFUL ? spoiled[c] + times * other.spoiled[c] : 0;
        }
    }
};

GB_INLINE BoxSum box_term(const gb_box &box, const Pixel &pixel) {
    BoxSum term;
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        term.spoiled[c] = CAREFUL && (bit_cast<unsigned>(pixel[c]) & 0x7f800000) == 0x7f800000;
        term.sum[c] = gb_box_term(&box, term.spoiled[c] ? 0 : pixel[c]);
    }
    return term;
}

/* `ends` is the sum of the two pixels just beyond the window; 0 if the box has no fraction. */
GB_INLINE Pixel box_result(const gb_box &box, const BoxSum &window, const BoxSum &ends) {
    Pixel result = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        result[c] = CAREFUL && window.spoiled[c] + ends.spoiled[c] > 0 ? bit_cast<float>(0x7fc00000)
                                                                       : gb_box_result(&box, window.sum[c], ends.sum[c]);
    return result;
}

#endif
