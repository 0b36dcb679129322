/* Shared with the kernel. values[0] is the amount, and values[1] the threshold as a working value. */
#ifndef GB_LIB_FILTERS_UNSHARP_H
#define GB_LIB_FILTERS_UNSHARP_H

#include "lib/plan/parameters.h"

GB_INLINE float gb_sharpen(float value, float blurred, float amount, float threshold) {
    const float detail = value - blurred;
    return __builtin_fabsf(detail) > threshold ? __builtin_fmaf(amount, detail, value) : value;
}

#endif
