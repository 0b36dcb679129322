/* kernels/cuda/prelude.h for the host. Defining its guard keeps the real one out. */
#ifndef GB_KERNELS_CUDA_PRELUDE_H
#define GB_KERNELS_CUDA_PRELUDE_H

#include <stdint.h>

#include "machine.h"

#define GB_MEMBER inline
#define GB_INLINE static inline
#define UNROLL
#define NO_UNROLL
#define ASSUME(condition)

#define FAKE_QUOTE(name) #name
#define FAKE_NAME(name) FAKE_QUOTE(name)
#define KERNEL(Args, threads, blocks_per_sm)                                                                 \
    void kernel_body(Args args);                                                                             \
    const bool registered = fake::register_kernel({FAKE_NAME(KERNEL_NAME), threads, [](const void *args) {   \
                                                       kernel_body(*static_cast<const Args *>(args));        \
                                                   }});                                                      \
    void kernel_body(const Args args)

using fake::end_copy_group;
using fake::sync_block;

GB_INLINE unsigned char *shared_memory() {
    return fake::position.shared;
}

GB_INLINE int thread_index() {
    return fake::position.thread;
}

GB_INLINE int block_threads() {
    return fake::position.threads;
}

GB_INLINE int image_index() {
    return fake::position.image;
}

#define GB_IMAGE_INDEX image_index()

GB_INLINE int block_index() {
    return fake::position.block;
}

GB_INLINE void keep_branch() {
}

GB_INLINE void sync_warp() {
    fake::exchange(nullptr, 0);
}

GB_INLINE unsigned shuffle(unsigned value, int lane) {
    return fake::exchange(&value, 1)[lane & (fake::WARP - 1)][0];
}

GB_INLINE bool any_lane(bool condition) {
    const unsigned own = condition;
    const fake::LaneWords *lanes = fake::exchange(&own, 1);
    for (int lane = 0; lane < fake::WARP; lane++)
        condition |= lanes[lane][0] != 0;
    return condition;
}

GB_INLINE unsigned add_earlier_lane(unsigned value, int distance) {
    const int lane = thread_index() % fake::WARP;
    const unsigned other = shuffle(value, lane - distance);
    return lane >= distance ? value + other : value;
}

GB_INLINE unsigned pick_bytes(unsigned low, unsigned high, unsigned order) {
    if (order & 0x8888)
        fake::fault("a byte selector asks for a sign");
    const uint64_t both = static_cast<uint64_t>(high) << 32 | low;
    unsigned picked = 0;
    for (int i = 0; i < 4; i++)
        picked |= unsigned(both >> 8 * (order >> 4 * i & 7) & 0xff) << 8 * i;
    return picked;
}

GB_INLINE unsigned funnel_shift(unsigned low, unsigned high, unsigned bits) {
    return unsigned((static_cast<uint64_t>(high) << 32 | low) >> bits % 32);
}

GB_INLINE int count_bits(unsigned word) {
    return __builtin_popcount(word);
}

GB_INLINE int leading_zeros(unsigned word) {
    return word == 0 ? 32 : __builtin_clz(word);
}

/* Only one thread runs at a time. */
GB_INLINE void atomic_or(unsigned *word, unsigned bits) {
    *word |= bits;
}

GB_INLINE unsigned atomic_add(unsigned *word, unsigned amount) {
    return (*word += amount) - amount;
}

GB_INLINE int64_t wide_product(int a, int b) {
    return int64_t(a) * b;
}

GB_INLINE void prefetch_to_l2(const void *) {
}

GB_INLINE void store_chunk(void *global, const unsigned *words) {
    if (reinterpret_cast<uint64_t>(global) % 16 != 0)
        fake::fault("a misaligned store");
    __builtin_memcpy(global, words, 16);
}

/* The kernels' operands are close enough in size for a long double to hold the exact result. */
GB_INLINE float fma_rounded(float a, float b, float c, float direction) {
    const long double exact = static_cast<long double>(a) * b + c;
    const auto nearest = float(exact);
    return (exact - nearest) * direction > 0 ? __builtin_nextafterf(nearest, direction) : nearest;
}

GB_INLINE float fma_round_down(float a, float b, float c) {
    return fma_rounded(a, b, c, -1e30F);
}

GB_INLINE float fma_round_up(float a, float b, float c) {
    return fma_rounded(a, b, c, 1e30F);
}

using fake::narrow_to_half;
using fake::widen_half;

GB_INLINE unsigned exact_half(float value) {
    int exponent;
    const float scaled = __builtin_frexpf(value, &exponent) * 2048;
    if (scaled != __builtin_floorf(scaled))
        fake::fault("a weight does not fit half precision");
    return value == 0 ? 0 : unsigned(exponent + 14) << 10 | (unsigned(scaled) & 1023);
}

GB_INLINE unsigned pack_halves(float low, float high) {
    return exact_half(low) | exact_half(high) << 16;
}

/* One of two halves that are not negative, times 2^24. */
GB_INLINE int64_t half_in_units(unsigned pair, int which) {
    const int64_t bits = pair >> 16 * which & 0xffff, exponent = bits >> 10;
    return exponent == 0 ? (fake::flushes_subnormals ? 0 : bits) : (1024 + bits % 1024) << (exponent - 1);
}

/* add(i, a, b) gets each pair of words that the lane's sum i is made from. */
template <class Add>
GB_INLINE void pair_operands(const unsigned (&a)[4], unsigned b0, unsigned b1, Add add) {
    const unsigned own[] = {a[0], a[1], a[2], a[3], b0, b1};
    const fake::LaneWords *lanes = fake::exchange(own, 6);
    const int g = thread_index() % fake::WARP / 4, t = thread_index() % 4;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 8; k++)
            add(i, lanes[4 * g + k % 4][i / 2 + k / 4 * 2], lanes[4 * (2 * t + i % 2) + k % 4][4 + k / 4]);
}

GB_INLINE void matrix_multiply_add(float (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    pair_operands(a, b0, b1, [&](int i, unsigned x, unsigned y) {
        const int64_t products =
            half_in_units(x, 0) * half_in_units(y, 0) + half_in_units(x, 1) * half_in_units(y, 1);
        sum[i] = float(sum[i] + double(products) / double(1LL << 48));
    });
}

GB_INLINE void matrix_multiply_add(unsigned (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    pair_operands(a, b0, b1, [&](int i, unsigned x, unsigned y) {
        for (int shift = 0; shift < 32; shift += 8)
            sum[i] += (x >> shift & 0xff) * (y >> shift & 0xff);
    });
}

GB_INLINE void copy_async(int offset, const void *global) {
    fake::copy_later(shared_memory() + offset, global);
}

template <int STILL_PENDING>
GB_INLINE void wait_for_copy_groups() {
    fake::wait_for_copy_groups(STILL_PENDING);
}

#endif
