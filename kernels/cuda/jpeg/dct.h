/* The 8-point cosine transforms, in integers.
 *
 * libjpeg's "accurate" transforms (Loeffler, Ligtenberg and Moschytz) round only at the end of each pass, so
 * a pass is a product with one matrix of integers. Its entries are 8192 sqrt(2) cos((2x + 1) u pi / 16), give
 * or take the 1 that comes of their factors' having been rounded separately. */
#ifndef GB_KERNELS_CUDA_JPEG_DCT_H
#define GB_KERNELS_CUDA_JPEG_DCT_H

#include "cuda/common.h"
#include "cuda/jpeg/codec_args.h"

constexpr int SIDE = GB_JPEG_SIDE, MIDDLE_GREY = 128;

/* The first pass keeps two bits more than it was given. */
constexpr int MATRIX_BITS = 13, KEPT_BITS = 2;

/* For x < 4. The other half mirrors it, with the odd frequencies negated. */
GB_INLINE int cosine(int x, int u) {
    constexpr int matrix[4][SIDE] = {{8192, 11363, 10703, 9633, 8192, 6437, 4433, 2260},
                                     {8192, 9633, 4433, -2259, -8192, -11362, -10704, -6436},
                                     {8192, 6437, -4433, -11362, -8192, 2261, 10704, 9633},
                                     {8192, 2260, -10703, -6436, 8192, 9633, -4433, -11363}};
    return matrix[x][u];
}

/* Both work in place, on every STEP-th value, and drop `bits` with rounding. */
template <int STEP>
GB_INLINE void inverse_dct(int *line, int bits) {
    int sums[4][2];
    UNROLL
    for (int x = 0; x < 4; x++) {
        sums[x][0] = 1 << (bits - 1), sums[x][1] = 0;
        UNROLL
        for (int u = 0; u < SIDE; u++)
            sums[x][u % 2] += cosine(x, u) * line[u * STEP];
    }
    UNROLL
    for (int x = 0; x < 4; x++) {
        line[x * STEP] = (sums[x][0] + sums[x][1]) >> bits;
        line[(SIDE - 1 - x) * STEP] = (sums[x][0] - sums[x][1]) >> bits;
    }
}

template <int STEP>
GB_INLINE void forward_dct(int *line, int bits) {
    int folded[4][2];
    UNROLL
    for (int x = 0; x < 4; x++) {
        folded[x][0] = line[x * STEP] + line[(SIDE - 1 - x) * STEP];
        folded[x][1] = line[x * STEP] - line[(SIDE - 1 - x) * STEP];
    }
    UNROLL
    for (int u = 0; u < SIDE; u++) {
        int sum = 1 << (bits - 1);
        UNROLL
        for (int x = 0; x < 4; x++)
            sum += cosine(x, u) * folded[x][u % 2];
        line[u * STEP] = sum >> bits;
    }
}

#endif
