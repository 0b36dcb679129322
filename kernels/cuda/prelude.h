/* Everything that the kernels need from CUDA, as inline PTX. With no system header involved, clang
 * builds them without the toolkit, and nvcc and NVRTC take the same source. The tests' fake driver includes
 * its own version of this file first, to run the kernels on the host. */
#ifndef GB_KERNELS_CUDA_PRELUDE_H
#define GB_KERNELS_CUDA_PRELUDE_H

#if defined(__clang__) && !defined(__NVCC__)
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#endif

/* NVRTC has the functions, but not GCC's names for them. */
#ifdef __CUDACC_RTC__
#define __builtin_fabsf fabsf
#define __builtin_fma fma
#define __builtin_fmaf fmaf
#define __builtin_fmaxf fmaxf
#define __builtin_fminf fminf
#define __builtin_memcpy memcpy
#define __builtin_sqrtf sqrtf
#define GB_MEMBER __device__ __forceinline__
#else
#define GB_MEMBER __device__ inline __attribute__((always_inline))
#endif

#define GB_INLINE static GB_MEMBER
/* Given a plain "unroll", clang would unroll in part before inlining has made the count a constant. */
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("unroll")
#endif
#define NO_UNROLL _Pragma("unroll 1")
#define ASSUME(condition) __builtin_assume(condition)

/* A module has one kernel, which the build names, and which takes one struct. */
#define KERNEL(Args, threads, blocks_per_sm)                                                                 \
    extern "C" __global__ void __launch_bounds__(threads, blocks_per_sm) KERNEL_NAME(const Args args)

alignas(16) extern __shared__ unsigned char dynamic_shared[];

GB_INLINE unsigned char *shared_memory() {
    return dynamic_shared;
}

GB_INLINE int thread_index() {
    int index;
    asm("mov.u32 %0, %%tid.x;" : "=r"(index));
    __builtin_assume(index >= 0 && index < 1024);
    return index;
}

GB_INLINE int block_threads() {
    int count;
    asm("mov.u32 %0, %%ntid.x;" : "=r"(count));
    return count;
}

/* A grid's second dimension is the images of a batch. */
GB_INLINE int image_index() {
    int index;
    asm("mov.u32 %0, %%ctaid.y;" : "=r"(index));
    return index;
}

#define GB_IMAGE_INDEX image_index()

/* The tiles of an image lie along the first dimension alone, since the other two stop at 65535. */
GB_INLINE int block_index() {
    int index;
    asm("mov.u32 %0, %%ctaid.x;" : "=r"(index));
    return index;
}

GB_INLINE void sync_block() {
    asm volatile("bar.sync 0;" ::: "memory");
}

/* Keeps the compiler from merging the branch that holds this with another, or turning it into selections. */
GB_INLINE void keep_branch() {
    asm volatile("" ::: "memory");
}

GB_INLINE void sync_warp() {
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

/* The value of another lane, counted modulo 32. The whole warp takes part. */
GB_INLINE unsigned shuffle(unsigned value, int lane) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(lane));
    return value;
}

/* The whole warp takes part. */
GB_INLINE bool any_lane(bool condition) {
    unsigned lanes;
    asm volatile("{.reg .pred own; setp.ne.u32 own, %1, 0; vote.sync.ballot.b32 %0, own, 0xffffffff;}"
                 : "=r"(lanes)
                 : "r"(unsigned(condition)));
    return lanes != 0;
}

/* Adds the value of the lane `distance` before, if there is one. The whole warp takes part. */
GB_INLINE unsigned add_earlier_lane(unsigned value, int distance) {
    asm volatile("{.reg .pred there; .reg .u32 other; shfl.sync.up.b32 other|there, %0, %1, 0, 0xffffffff;\n"
                 " @there add.u32 %0, %0, other;}"
                 : "+r"(value)
                 : "r"(distance));
    return value;
}

/* Each hexadecimal digit of `order` picks one of the eight bytes of low and high. */
GB_INLINE unsigned pick_bytes(unsigned low, unsigned high, unsigned order) {
    unsigned picked;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(order));
    return picked;
}

/* The low word of high:low shifted right by `bits` modulo 32. */
GB_INLINE unsigned funnel_shift(unsigned low, unsigned high, unsigned bits) {
    unsigned shifted;
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(shifted) : "r"(low), "r"(high), "r"(bits));
    return shifted;
}

GB_INLINE int count_bits(unsigned word) {
    int count;
    asm("popc.b32 %0, %1;" : "=r"(count) : "r"(word));
    return count;
}

GB_INLINE int leading_zeros(unsigned word) {
    int count;
    asm("clz.b32 %0, %1;" : "=r"(count) : "r"(word));
    return count;
}

GB_INLINE void atomic_or(unsigned *word, unsigned bits) {
    asm volatile("red.or.b32 [%0], %1;" ::"l"(word), "r"(bits) : "memory");
}

/* Returns what was there before. */
GB_INLINE unsigned atomic_add(unsigned *word, unsigned amount) {
    unsigned before;
    asm volatile("atom.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(word), "r"(amount) : "memory");
    return before;
}

/* One instruction, where clang would widen a factor that it can reuse, and then need five. */
GB_INLINE long long wide_product(int a, int b) {
    long long product;
    asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return product;
}

GB_INLINE void prefetch_to_l2(const void *global) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
}

/* One 16-byte store, marked as the first to leave the cache, since the rows that are still to be read matter
 * more. */
GB_INLINE void store_chunk(void *global, const unsigned *words) {
    asm volatile("st.global.cs.v4.u32 [%0], {%1,%2,%3,%4};" ::"l"(global), "r"(words[0]), "r"(words[1]),
                 "r"(words[2]), "r"(words[3]));
}

GB_INLINE float fma_round_down(float a, float b, float c) {
    float result;
    asm("fma.rm.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(a), "f"(b), "f"(c));
    return result;
}

GB_INLINE float fma_round_up(float a, float b, float c) {
    float result;
    asm("fma.rp.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(a), "f"(b), "f"(c));
    return result;
}

/* gb_from_f16 and gb_to_f16 in one instruction. */
GB_INLINE float widen_half(unsigned short half) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
}

GB_INLINE unsigned short narrow_to_half(float value) {
    unsigned short half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
}

/* The rest needs sm_80. */

GB_INLINE unsigned pack_halves(float low, float high) {
    unsigned packed;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(packed) : "f"(high), "f"(low));
    return packed;
}

/* sum += a * b across the warp, for a 16x16 and b 16x8 in half precision. With g = lane / 4 and
 * t = lane % 4, a lane holds the pairs a(g, 2t), a(g + 8, 2t), a(g, 2t + 8), a(g + 8, 2t + 8), the pairs
 * b(2t, g), b(2t + 8, g), and sum(g, 2t), sum(g, 2t + 1), sum(g + 8, 2t), sum(g + 8, 2t + 1). */
GB_INLINE void matrix_multiply_add(float (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

/* The same on bytes and integers, with each pair of halves standing for four bytes. */
GB_INLINE void matrix_multiply_add(unsigned (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm volatile(
        "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};"
        : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

/* Starts copying 16 aligned bytes to an offset in shared_memory(). */
GB_INLINE void copy_async(int offset, const void *global) {
    unsigned base;
    asm("mov.u32 %0, dynamic_shared;" : "=r"(base));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(base + offset), "l"(global) : "memory");
}

GB_INLINE void end_copy_group() {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

template <int STILL_PENDING>
GB_INLINE void wait_for_copy_groups() {
    asm volatile("cp.async.wait_group %0;" ::"n"(STILL_PENDING) : "memory");
}

#endif
