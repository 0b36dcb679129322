/* The words of common.h, in OpenCL C 1.2. The host defines these, from what the device has said of itself:
 *
 *   BLOCK_THREADS, GROUP_THREADS   the threads of a block, and the work-items that act them out
 *   ARGS_BYTES                     the size of a gb_stage_args
 *   FAST_SUBNORMALS                1 if floats below 2^-126 are kept, and cost no more than others
 *   IS_GPU                         0 for a CPU
 *   EXACT_DIVISION                 1 if / and sqrt are correctly rounded
 *   GB_SOFT_DOUBLE                 only if there is no double */
#ifndef GB_KERNELS_PORTABLE_OPENCL_H
#define GB_KERNELS_PORTABLE_OPENCL_H

#pragma OPENCL FP_CONTRACT OFF
#ifndef GB_SOFT_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* A GPU keeps arrays in registers only if their loops are unrolled. For a CPU that would just slow the
 * compiler. */
#if IS_GPU
#define GB_INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#else
#define GB_INLINE static inline
#define UNROLL
#endif

#define GB_GLOBAL __global
#define LOCAL __local
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

#define NO_UNROLL _Pragma("unroll 1")
#define ASSUME(condition)
#define MAYBE_UNUSED
#define BLOCK_SIZE(usual) BLOCK_THREADS
#define TURNS (BLOCK_THREADS / GROUP_THREADS)
#define LOAD_EITHER(is_local, in_local, in_global) ((is_local) ? *(in_local) : *(in_global))

#define __builtin_fabsf fabs
#define __builtin_fmaf fma
#define __builtin_fminf fmin

typedef uchar byte;

#include "portable/rounding.h"

#include "portable/args.h"

#define thread_index() ((int)get_local_id(0))
#define block_index() ((int)get_group_id(0))
#define sync_block() barrier(CLK_LOCAL_MEM_FENCE)
#define keep_branch()
#define count_bits(word) ((int)popcount(word))

GB_INLINE gb_int64 wide_product(int a, int b) {
    return (gb_int64)a * b;
}

GB_INLINE unsigned pick_bytes(unsigned low, unsigned high, unsigned order) {
    unsigned picked = 0;
    UNROLL
    for (int i = 0; i < 4; i++)
        picked |= ((order >> 4 * i & 4 ? high : low) >> 8 * (order >> 4 * i & 3) & 255) << 8 * i;
    return picked;
}

GB_INLINE unsigned floor_bits(float value, float scale) {
    return (unsigned)(value * scale);
}

/* Twice the integer that is nearest to half the product, and a step towards the product. */
GB_INLINE unsigned odd_bits(float value, float scale) {
    const float nearest = fma(value, 0.5f * scale, 8388608.0f),
                rest = fma(value, 0.5f * scale, 8388608.0f - nearest);
    return 2 * as_uint(nearest) + (rest > 0) - (rest < 0);
}

GB_INLINE unsigned load_any_word(const __global byte *address) {
    return (ulong)address % 4 == 0 ? *(const __global unsigned *)address : as_uint(vload4(0, address));
}

/* ---- Arguments ----
 *
 * A kernel's parameter may hold no pointers. So the arguments come as plain words, and the buffers beside
 * them. Where a pointer belongs, the words have its offset in its buffer, in their low 40 bits, or 0 for
 * null. */

typedef struct {
    ulong at[ARGS_BYTES / 8];
} ArgumentWords;

typedef char args_are_laid_out_as_on_the_host[sizeof(gb_stage_args) == ARGS_BYTES ? 1 : -1];

#define OFFSET_OF(pointer) ((ulong)(pointer) & (((ulong)1 << 40) - 1))
#define BIND(pointer, type, buffer) pointer = (__global type *)((buffer) + OFFSET_OF(pointer))
#define BIND_UNLESS_NULL(pointer, type, buffer)                                                              \
    pointer = (pointer) ? (__global type *)((buffer) + OFFSET_OF(pointer)) : 0

GB_INLINE void bind_surface(gb_surface *surface, __global byte *rows, __global byte *tables) {
    BIND(surface->window.data, byte, rows);
    BIND_UNLESS_NULL(surface->encoding.curve, float, tables);
}

GB_INLINE void bind_tables(gb_stage_args *args, __global byte *tables) {
    BIND(args->x.weights, float, tables);
    BIND(args->y.weights, float, tables);
    BIND(args->groups_x.weights, float, tables);
    BIND(args->groups_y.weights, float, tables);
    BIND(args->parameters.table, float, tables);
}

#define STAGE_KERNEL(threads, blocks_per_unit)                                                               \
    GB_INLINE void run_block(const gb_stage_args *args, __local byte *shared);                               \
    __kernel __attribute__((reqd_work_group_size(GROUP_THREADS, 1, 1))) void run_stage(                      \
        const ArgumentWords words, __global byte *source, __global byte *target, __global byte *side_0,      \
        __global byte *side_1, __global byte *side_2, __global byte *tables, __global byte *translucent,     \
        __local uint4 *shared) {                                                                             \
        union {                                                                                              \
            ArgumentWords words;                                                                             \
            gb_stage_args args;                                                                              \
        } given;                                                                                             \
        given.words = words;                                                                                 \
        bind_surface(&given.args.source, source, tables);                                                    \
        bind_surface(&given.args.target, target, tables);                                                    \
        bind_surface(&given.args.sides[0], side_0, tables);                                                  \
        bind_surface(&given.args.sides[1], side_1, tables);                                                  \
        bind_surface(&given.args.sides[2], side_2, tables);                                                  \
        bind_tables(&given.args, tables);                                                                    \
        BIND_UNLESS_NULL(given.args.translucent, int, translucent);                                          \
        run_block(&given.args, (__local byte *)shared);                                                      \
    }                                                                                                        \
    GB_INLINE void run_block(const gb_stage_args *args, __local byte *shared)

#endif
