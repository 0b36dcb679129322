/* The arithmetic of a filter under a selection, for one sample. Shared by the canvas and the kernels. */
#ifndef GB_LIB_FILTERS_COVERAGE_H
#define GB_LIB_FILTERS_COVERAGE_H

#include "lib/plan/axis.h"
#include "lib/plan/pixel.h"

/* The options of the stages of masked.c. */
enum {
    GB_MASK_INVERTED,
    GB_MASK_ALONE,      /* weigh: it makes the coverage */
    GB_MASK_HAS_WEIGHTS /* unweigh: its source is a mean, and its last side the mean of the coverage */
};

GB_INLINE float gb_coverage_of(float sample, float max) {
    return gb_saturate(GB_DIVIDE(sample, max), 1);
}

/* A power of two that takes integer samples to at most 2^12, where gb_request.is_repeatable holds. */
GB_INLINE float gb_weighing_scale(int type) {
    return type == GB_U8 ? 16 : type == GB_U16 ? 1.0F / 16 : 1;
}

/* What is kept may be NaN, so it is not multiplied by its 0. */
GB_INLINE float gb_weigh(float value, float coverage, float scale) {
    const float weighted = value * (coverage * scale);
    return coverage > 0 ? weighted : 0;
}

/* `gain` is 1 / (weight * scale). The two means are rounded apart, so their quotient needs the snap to keep
 * flat exactly flat. */
GB_INLINE float gb_unweigh(float mean, float weight, float gain, float own) {
    const float quotient = gb_snap(mean * gain, own, GB_MEAN_SNAP);
    return weight > 0 ? quotient : own;
}

GB_INLINE float gb_mix_in(float own, float filtered, float coverage) {
    return coverage == 1 ? filtered : own + coverage * (filtered - own);
}

#endif
