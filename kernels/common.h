/* Types and small helpers for all kernels. CHANNELS comes from the build. */
#ifndef GB_KERNELS_COMMON_H
#define GB_KERNELS_COMMON_H

#include "prelude.h"

#include "args.h"

typedef unsigned char byte;

constexpr int SLOTS = GB_PIXEL_SLOTS(CHANNELS);

/* Aligned as far as its size allows, so that it is loaded and stored in the widest pieces. */
template <class T, int N>
struct alignas((sizeof(T) * N) % 16 == 0 ? 16 : (sizeof(T) * N) & -(sizeof(T) * N)) Vector {
    T item[N];

    GB_MEMBER T &operator[](int i) {
        return item[i];
    }

    GB_MEMBER const T &operator[](int i) const {
        return item[i];
    }
};

typedef Vector<float, SLOTS> Pixel;

template <class To, class From>
GB_INLINE To bit_cast(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

/* From 2^23 on a float steps by 1, so its low bits are an integer. Going that way is several times
 * faster than the conversion instructions. */
constexpr float INTEGER_FLOATS = 8388608.0F;
constexpr unsigned INTEGER_FLOAT_BITS = 0x4b000000;

/* floor(value * scale) in the low 23 bits, for a product that is not negative. */
GB_INLINE unsigned floor_bits(float value, float scale = 1) {
    return bit_cast<unsigned>(fma_round_down(value, scale, INTEGER_FLOATS));
}

/* The same, rounded to odd as lib/plan/fixed_point.h has it. */
GB_INLINE unsigned odd_bits(float value, float scale) {
    return bit_cast<unsigned>(
        fma_round_up(value, scale / 2, fma_round_down(value, scale / 2, INTEGER_FLOATS)));
}

GB_INLINE unsigned pack_low_shorts(unsigned a, unsigned b) {
    return pick_bytes(a, b, 0x5410);
}

GB_INLINE unsigned pack_low_bytes(unsigned a, unsigned b, unsigned c, unsigned d) {
    return pack_low_shorts(pick_bytes(a, b, 0x40), pick_bytes(c, d, 0x40));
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

/* The part of the target that this block makes. */
struct Tile {
    gb_span columns, rows;
};

/* The tiles at the left and right edges are the slowest, so they start first. The rest go row by row. */
GB_INLINE Tile block_tile(const gb_tiling &tiling, const gb_surface &target) {
    const int block = tiling.first_block + block_index();
    const int edges = gb_min(tiling.across, 2), inner = block - edges * tiling.down;
    const int column = inner < 0 ? block % edges * (tiling.across - 1) : 1 + inner % (tiling.across - 2);
    const int row = inner < 0 ? block / edges : inner / (tiling.across - 2);
    const int x = column * tiling.width, y = target.window.rows.first + row * tiling.height;
    return {{x, gb_min(x + tiling.width, target.width)},
            {y, gb_min(y + tiling.height, target.window.rows.end)}};
}

/* Kernels read ahead, and in whole batches. A row that is not in the window is one whose values do not
 * count, so the nearest will do. */
GB_INLINE const byte *nearest_row(const gb_window &window, int y) {
    return gb_window_row(&window, gb_clamp(y, window.rows.first, window.rows.end - 1));
}

#endif
