/* For loops in plain C that the compiler is to vectorise. */
#ifndef GB_LIB_BACKENDS_CPU_VECTORISED_H
#define GB_LIB_BACKENDS_CPU_VECTORISED_H

#include "lib/backends/cpu/tile.h"

/* Defines `name` as a method's `run`, with the inlined `body` compiled and vectorised for each instruction
 * set. */
#ifdef __x86_64__
#define GB_VECTORISED(name, body)                                                                            \
    __attribute__((target("avx2,fma,popcnt"))) static void name##_avx2(const gb_tile *tile) {                \
        body(tile);                                                                                          \
    }                                                                                                        \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma,popcnt"))) static void name##_avx512(      \
        const gb_tile *tile) {                                                                               \
        body(tile);                                                                                          \
    }                                                                                                        \
    static uint32_t name(const gb_tile *tile) {                                                              \
        if (tile->ops->vector_bytes == 64)                                                                   \
            name##_avx512(tile);                                                                             \
        else if (tile->ops->vector_bytes == 32)                                                              \
            name##_avx2(tile);                                                                               \
        else                                                                                                 \
            body(tile);                                                                                      \
        return 0;                                                                                            \
    }
#else
#define GB_VECTORISED(name, body)                                                                            \
    static uint32_t name(const gb_tile *tile) {                                                              \
        body(tile);                                                                                          \
        return 0;                                                                                            \
    }
#endif

/* The same for a `body` that takes the tile and its channel count, which is then a constant. */
#define GB_VECTORISED_BY_CHANNELS(name, body)                                                                \
    GB_INLINE void name##_any_channels(const gb_tile *tile) {                                                \
        GB_UNROLL                                                                                            \
        for (int channels = 1; channels <= GB_MAX_CHANNELS; channels++)                                      \
            if (channels == tile->stage->source.channels)                                                    \
                body(tile, channels);                                                                        \
    }                                                                                                        \
    GB_VECTORISED(name, name##_any_channels)

/* In a loop around a vectorised one. GCC would merge the outer loop's turns first, and then vectorise
 * nothing. */
#define GB_KEEP_TURNS_APART __asm__ volatile("")

/* Before a loop whose turns do not depend on each other, and that has arrays of its own, which `omp simd`
 * would give a copy for each lane. */
#ifdef __clang__
#define GB_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define GB_INDEPENDENT _Pragma("GCC ivdep")
#endif

#endif
