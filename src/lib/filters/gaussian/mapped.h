/* A Gaussian whose sigma a map gives for each pixel. Shared with the kernels.
 *
 * Think of a stack of blurs, the *levels*, whose sigmas grow by a factor of sqrt(2) or less. A pixel is
 * interpolated from the three that are nearest to its own sigma, and each level is computed only where some
 * pixel needs it. Below a sigma of 4 a level is a convolution of the image. The others come from a grid with
 * cells of 4, 8, 16 pixels and so on, on which each takes 6 or 8 taps. Those grids lie side by side in one
 * image, the *atlas*, which has a row for each row of the finest, and covers the extended image far enough
 * that no level looks beyond it. */
#ifndef GB_LIB_FILTERS_GAUSSIAN_MAPPED_H
#define GB_LIB_FILTERS_GAUSSIAN_MAPPED_H

#include "lib/plan/parameters.h"
#include "lib/plan/pixel.h"
#include "lib/plan/window.h"

enum {
    GB_FINEST_CELL_BITS = 2,
    GB_MIXED_LEVELS = 3,
    GB_MOST_LEVEL_TAPS = 21
};

/* The sides of the last stage, whose source is the image. */
enum {
    GB_MAP_SIDE,
    GB_ATLAS_SIDE
};

/* The table begins with one of these for each sigma, in steps of 1/128 of an octave from 1/4. Less is as good
 * as 0.
 */
typedef struct gb_level_mix {
    float first, weights[GB_MIXED_LEVELS];
} gb_level_mix;

enum {
    GB_SIGMA_SHIFT = 16,
    GB_FIRST_SIGMA = (127 - 2) << (23 - GB_SIGMA_SHIFT)
};

/* These follow, from options[0] on. */
typedef struct gb_level_entry {
    float cell_bits; /* 0 if it is made from the image */
    float taps;
    float weights; /* where in the table those are: `taps` for each pixel of a cell */
    float column;  /* of the atlas, where its grid begins */
} gb_level_entry;

/* options[1] is how many pixels the atlas has beyond each side of the image. values[0] is the largest sigma.
 */

/* The first pixel, or cell of the atlas, that a level reads for a pixel. */
GB_INLINE int gb_first_tap(int position, int cell_bits, int taps, int border) {
    return cell_bits ? ((position + border + (1 << cell_bits >> 1)) >> cell_bits) - taps / 2
                     : position - taps / 2;
}

/* A cell of the next grid, along one axis. */
GB_INLINE float gb_halve(float a, float b, float c, float d) {
    return (a + d) * 0.125f + (b + c) * 0.375f;
}

/* ---- The map ---- */

GB_INLINE float gb_map_sample(const GB_GLOBAL unsigned char *row, int type, int x) {
    return type == GB_U8    ? (float)row[x]
           : type == GB_U16 ? (float)((const GB_GLOBAL unsigned short *)row)[x]
                            : ((const GB_GLOBAL float *)row)[x];
}

/* Two neighbours of a map, and the share of the second. */
typedef struct gb_between {
    int first, second;
    float share;
} gb_between;

/* `pace` is the map's size over the image's, in units of 2^-32. */
GB_INLINE gb_between gb_place_in_map(int position, gb_int64 pace, int size) {
    const gb_int64 at = position * pace + (pace - ((gb_int64)1 << 32)) / 2;
    const int first = (int)(at >> 32);
    const float share = (float)(int)(at >> 16 & 0xffff) * (1.0f / 65536);
    const gb_between place = {gb_clamp(first, 0, size - 1), gb_clamp(first + (share > 0), 0, size - 1),
                              share};
    return place;
}

GB_INLINE float gb_map_along_row(const GB_GLOBAL unsigned char *row, int type, gb_between x) {
    const float left = gb_map_sample(row, type, x.first);
    return x.share > 0 ? __builtin_fmaf(x.share, gb_map_sample(row, type, x.second) - left, left) : left;
}

GB_INLINE float gb_read_map(const gb_window *map, int type, gb_between x, gb_between y) {
    const float above = gb_map_along_row(gb_window_row(map, y.first), type, x);
    return y.share > 0 ? __builtin_fmaf(
                             y.share, gb_map_along_row(gb_window_row(map, y.second), type, x) - above, above)
                       : above;
}

/* Which gb_level_mix a value of the map has. It is gb_saturate on the bits, which a compiler vectorises. */
GB_INLINE int gb_mix_index(float value, float inverse_full, float radius) {
    const unsigned share = gb_float_bits(value * inverse_full), one = 0x3f800000, infinity = 0x7f800000;
    const float sigma =
        gb_float_of_bits((share < one ? share : one) & -(unsigned)(share <= infinity)) * radius;
    return gb_max((int)(gb_float_bits(sigma) >> GB_SIGMA_SHIFT) - GB_FIRST_SIGMA, 0);
}

GB_INLINE float gb_weight_of_level(gb_level_mix mix, int level) {
    const float place = (float)level - mix.first;
    return place == 0 ? mix.weights[0] : place == 1 ? mix.weights[1] : place == 2 ? mix.weights[2] : 0;
}

#endif
