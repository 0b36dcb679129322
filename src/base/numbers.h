/* Small integer helpers for the host and the kernels, so free of system headers. */
#ifndef GB_BASE_NUMBERS_H
#define GB_BASE_NUMBERS_H

/* The kernels' prelude defines this first, to make shared functions device code. */
#ifndef GB_INLINE
#define GB_INLINE static inline __attribute__((always_inline))
#endif

/* These have 64 bits on every system, which a long has not. */
typedef long long gb_int64;
typedef unsigned long long gb_uint64;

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

/* Unlike %, never negative. */
GB_INLINE int gb_modulo(int value, int period) {
    const int rest = value % period;
    return rest < 0 ? rest + period : rest;
}

#endif
