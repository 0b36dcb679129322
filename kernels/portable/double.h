/* Double precision, in 64-bit integers on a device that has none. The bits are the same either way. Values
 * are finite, and come from floats, so they are far from a double's limits. */
#ifndef GB_KERNELS_PORTABLE_DOUBLE_H
#define GB_KERNELS_PORTABLE_DOUBLE_H

#include "portable/common.h"

#ifndef GB_SOFT_DOUBLE

typedef double Double;

GB_INLINE Double stored_double(gb_double value) {
    return value;
}

GB_INLINE Double to_double(float value) {
    return value;
}

GB_INLINE float to_float(Double value) {
    return (float)value;
}

GB_INLINE Double double_sum(Double a, Double b) {
    return a + b;
}

GB_INLINE Double double_product(Double a, Double b) {
    return a * b;
}

GB_INLINE Double double_quotient(Double a, int divisor) {
    return a / divisor;
}

#else

/* digits * 2^exponent, where the digits are 0, or from 2^52 to 2^53 in magnitude. */
typedef struct {
    long digits;
    int exponent;
} Double;

enum {
    DOUBLE_BITS = 53,
    FLOAT_BITS = 24,
    EXPONENT_OF_ZERO = -4000
};

/* To nearest, and to even. Where lower digits have been lost, the lowest one has to be 1. */
GB_INLINE Double rounded(long digits, int exponent, int bits) {
    const ulong size = abs(digits);
    const int spare = (int)clz(size) - 1, dropped = 63 - bits;
    const ulong top = size << spare;
    const long kept = (long)((top + ((ulong)1 << (dropped - 1)) - 1 + (top >> dropped & 1)) >> dropped);
    const Double result = {digits < 0 ? -kept : kept,
                           size == 0 ? EXPONENT_OF_ZERO : exponent - spare + dropped};
    return result;
}

/* For one that is not negative. */
GB_INLINE Double stored_double(gb_double bits) {
    const ulong one = (ulong)1 << 52;
    return rounded(bits == 0 ? 0 : (long)(bits % one + one), (int)(bits >> 52) - 1075, DOUBLE_BITS);
}

GB_INLINE Double to_double(float value) {
    const int bits = as_int(value), field = bits >> 23 & 255, size = (bits & 0x7fffff) | (field > 0) << 23;
    return rounded(bits < 0 ? -size : size, gb_max(field, 1) - 150, DOUBLE_BITS);
}

GB_INLINE float to_float(Double value) {
    const Double shorter = rounded(value.digits, value.exponent, FLOAT_BITS);
    return ldexp((float)(int)shorter.digits, shorter.exponent);
}

GB_INLINE Double double_sum(Double a, Double b) {
    const Double high = a.exponent > b.exponent ? a : b, low = a.exponent > b.exponent ? b : a;
    const int shift = gb_min(high.exponent - low.exponent, 62);
    const long whole = low.digits * 256, lost = whole & (((long)1 << shift) - 1);
    return rounded(high.digits * 256 + (whole >> shift | (lost != 0)), high.exponent - 8, DOUBLE_BITS);
}

GB_INLINE Double double_product(Double a, Double b) {
    const ulong x = abs(a.digits) << 10, y = abs(b.digits) << 10;
    const long size = (long)(mul_hi(x, y) | (x * y != 0));
    return rounded((a.digits < 0) != (b.digits < 0) ? -size : size, a.exponent + b.exponent + 44,
                   DOUBLE_BITS);
}

/* Long division, in two steps. */
GB_INLINE Double double_quotient(Double a, int divisor) {
    const int more = 31 - clz(divisor);
    const ulong top = abs(a.digits) << 8, rest = top % divisor << more;
    const long size = (long)((top / divisor << more) + rest / divisor) | (rest % divisor != 0);
    return rounded(a.digits < 0 ? -size : size, a.exponent - 8 - more, DOUBLE_BITS);
}

#endif

#endif
