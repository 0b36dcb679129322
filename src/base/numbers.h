/* Small integer helpers for the host and the kernels, so free of system headers. */
#ifndef GB_BASE_NUMBERS_H
#define GB_BASE_NUMBERS_H

/* The kernels' prelude defines this first, to make shared functions device code. */
#ifndef GB_INLINE
#define GB_INLINE static inline __attribute__((always_inline))
#endif

/* OpenCL C defines these first: its pointers name an address space, and it may round these two loosely. */
#ifndef GB_GLOBAL
#define GB_GLOBAL
#define GB_DIVIDE(a, b) ((a) / (b))
#define GB_SQUARE_ROOT __builtin_sqrtf
#endif

/* These have 64 bits on every system. A long has that many only in OpenCL C. */
#ifdef __OPENCL_VERSION__
typedef long gb_int64;
typedef unsigned long gb_uint64;
#else
typedef long long gb_int64;
typedef unsigned long long gb_uint64;
#endif

/* A device without doubles sees only the bits of one. */
#ifdef GB_SOFT_DOUBLE
typedef gb_uint64 gb_double;
#else
typedef double gb_double;
#endif

#define GB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

GB_INLINE int gb_min(int a, int b) {
    return a < b ? a : b;
}

GB_INLINE int gb_max(int a, int b) {
    return a > b ? a : b;
}

GB_INLINE int gb_clamp(int value, int low, int high) {
    return gb_min(gb_max(value, low), high);
}

GB_INLINE int gb_ceil_div(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

GB_INLINE int gb_round_up(int value, int step) {
    return gb_ceil_div(value, step) * step;
}

#ifdef __OPENCL_VERSION__
#define gb_float_bits as_uint
#define gb_float_of_bits(bits) as_float((unsigned)(bits))
#else
GB_INLINE unsigned gb_float_bits(float value) {
    unsigned bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

GB_INLINE float gb_float_of_bits(unsigned bits) {
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}
#endif

/* Unlike %, never negative. */
GB_INLINE int gb_modulo(int value, int period) {
    const int rest = value % period;
    return rest < 0 ? rest + period : rest;
}

#endif
