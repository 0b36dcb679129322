/* Correctly rounded division and square roots, for OpenCL, which promises them only to 3 units in the last
 * place. It does promise an exact fma, and that tells how far off a result is. */
#ifndef GB_KERNELS_PORTABLE_ROUNDING_H
#define GB_KERNELS_PORTABLE_ROUNDING_H

#if EXACT_DIVISION

#define GB_DIVIDE(a, b) ((a) / (b))
#define GB_SQUARE_ROOT sqrt

#else

#define GB_DIVIDE corrected_quotient
#define GB_SQUARE_ROOT corrected_root

/* In magnitude. */
GB_INLINE float next_float(float value, int steps) {
    return as_float(as_int(value) + steps);
}

/* One of Newton's steps leaves it right or next to right. A quotient is never halfway between two floats. */
GB_INLINE float corrected_quotient(float a, float b) {
    const float rough = a / b, close = rough + fma(-rough, b, a) / b, rest = fma(-close, b, a);
    const float other = next_float(close, (rest > 0) == (a > 0) ? 1 : -1);
    return !isnormal(close) ? rough : fabs(fma(-other, b, a)) < fabs(rest) ? other : close;
}

/* By Tuckerman's test: a root is right if its products with its two neighbours enclose the square. */
GB_INLINE float corrected_root(float square) {
    const float rough = sqrt(square), close = rough + fma(-rough, rough, square) / (2 * rough);
    const float below = next_float(close, -1), above = next_float(close, 1);
    return !isnormal(close)                  ? rough
           : fma(close, above, -square) < 0  ? above
           : fma(close, below, -square) >= 0 ? below
                                             : close;
}

#endif

#endif
