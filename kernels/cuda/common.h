/* Types and small helpers for the kernels in this folder. They are C++ for CUDA alone: faster stand-ins for
 * portable kernels, and what only CUDA does. */
#ifndef GB_KERNELS_CUDA_COMMON_H
#define GB_KERNELS_CUDA_COMMON_H

#include "portable/common.h"

#include "cuda/args.h"

/* Aligned as far as its size allows, so that it is loaded and stored in the widest pieces. */
template <class T, int N>
struct alignas((sizeof(T) * N) % 16 == 0 ? 16 : (sizeof(T) * N) & -(sizeof(T) * N)) Vector {
    T at[N];

    GB_MEMBER T &operator[](int i) {
        return at[i];
    }

    GB_MEMBER const T &operator[](int i) const {
        return at[i];
    }
};

template <class To, class From>
GB_INLINE To bit_cast(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

/* For the AND of words that hold whole 8-bit pixels with alpha. */
GB_INLINE bool are_opaque_bytes(unsigned common) {
    constexpr unsigned ALPHA = CHANNELS == 4 ? 0xff000000 : 0xff00ff00;
    return (common & ALPHA) == ALPHA;
}

GB_INLINE int lane_index() {
    return thread_index() % GB_WARP;
}

GB_INLINE int warp_index() {
    return thread_index() / GB_WARP;
}

/* The sum over this lane and those before it. The whole warp takes part. */
GB_INLINE unsigned sum_through_lane(unsigned value) {
    UNROLL
    for (int distance = 1; distance < GB_WARP; distance *= 2)
        value = add_earlier_lane(value, distance);
    return value;
}

GB_INLINE int low_address_bits(const void *address, int alignment) {
    return int(reinterpret_cast<gb_uint64>(address)) & (alignment - 1);
}

#endif
