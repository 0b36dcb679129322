/* The arithmetic of the 8-bit direct Gaussian. Shared with the kernels, so free of system headers.
 *
 * Weights are integers that sum to 2^13. The first pass keeps 3 fraction bits, which gives 11-bit
 * values: exact in half precision, and small enough that every sum of the second pass is below 2^24
 * and so exact in float. Integer SIMD, float FMA and tensor cores therefore all get the same bytes.
 *
 * The first pass rounds to odd: floor(x / 2) + ceil(x / 2). Rounding to nearest would make exact halves of
 * values that are only close to one, and wherever the columns are flat the second pass, which rounds
 * halves up, would then be too bright by a sixteenth of a level. */
#ifndef GB_LIB_PLAN_FIXED_POINT_H
#define GB_LIB_PLAN_FIXED_POINT_H

enum {
    GB_WEIGHT_BITS = 13,
    GB_EXTRA_BITS = 3,
    GB_WEIGHT_ONE = 1 << GB_WEIGHT_BITS,
    GB_FIRST_SHIFT = GB_WEIGHT_BITS - GB_EXTRA_BITS,
    GB_SECOND_SHIFT = GB_WEIGHT_BITS + GB_EXTRA_BITS,
    GB_FIXED_MAX_REACH = 23
};

#endif
