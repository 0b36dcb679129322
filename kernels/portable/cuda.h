/* The words of common.h, in CUDA C++. */
#ifndef GB_KERNELS_PORTABLE_CUDA_H
#define GB_KERNELS_PORTABLE_CUDA_H

#include "cuda/prelude.h"

#include "portable/args.h"

#define LOCAL
#define MAYBE_UNUSED __attribute__((unused))
#define ALIGNED(bytes) alignas(bytes)
#define BLOCK_SIZE(usual) (usual)
#define TURNS 1
#define GROUP_THREADS 0
#define FAST_SUBNORMALS 1
#define LOAD_EITHER(is_local, in_local, in_global) (*((is_local) ? (in_local) : (in_global)))

typedef unsigned char byte;

#define STAGE_KERNEL(threads, blocks_per_unit)                                                               \
    GB_INLINE void run_block(const gb_stage_args *args, byte *shared);                                       \
    KERNEL(gb_stage_args, threads, blocks_per_unit) {                                                        \
        run_block(&args, shared_memory());                                                                   \
    }                                                                                                        \
    GB_INLINE void run_block(const gb_stage_args *args, MAYBE_UNUSED byte *shared)

/* From 2^23 on a float steps by 1, so its low bits are an integer. Going that way is several times
 * faster than the conversion instructions. */
GB_INLINE unsigned floor_bits(float value, float scale = 1) {
    return gb_float_bits(fma_round_down(value, scale, 8388608.0F));
}

GB_INLINE unsigned odd_bits(float value, float scale) {
    return gb_float_bits(fma_round_up(value, scale / 2, fma_round_down(value, scale / 2, 8388608.0F)));
}

/* From the aligned words that hold it. */
GB_INLINE unsigned load_any_word(const byte *address) {
    const unsigned offset = reinterpret_cast<gb_uint64>(address) % 4;
    const auto *words = reinterpret_cast<const unsigned *>(address - offset);
    return funnel_shift(words[0], offset ? words[1] : 0, 8 * offset);
}

#endif
