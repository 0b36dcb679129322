/* The kernels in this folder are C that compiles both as CUDA C++ and as OpenCL C 1.2. They assume no double,
 * no warps and no subnormal floats. CHANNELS and VARIANT come from the build. Where the two languages differ,
 * cuda.h and opencl.h define the same words:
 *
 *   STAGE_KERNEL(threads, blocks)  begins the kernel, which has `args` and `shared`; blocks is a wish for so
 *                                  many on each multiprocessor
 *   BLOCK_SIZE(usual)              the threads of a block, in a kernel that can do with fewer
 *   GB_GLOBAL, LOCAL               qualify pointers to device memory, and to shared memory
 *   LOAD_EITHER(is_local, a, b)    loads through a pointer to the one or to the other
 *   floor_bits(value, scale)       has floor(value * scale) in its low 16 bits; the product is not negative
 *   odd_bits(value, scale)         the same, rounded to odd as lib/plan/fixed_point.h has it
 *   pick_bytes(low, high, order)   each hexadecimal digit of `order` picks one of the eight bytes
 *   load_any_word(address)         four bytes, however they are aligned
 *
 * Where C++ would have a template, a function is inlined with a constant argument. */
#ifndef GB_KERNELS_PORTABLE_COMMON_H
#define GB_KERNELS_PORTABLE_COMMON_H

#ifdef __OPENCL_VERSION__
#include "portable/opencl.h"
#else
#include "portable/cuda.h"
#endif

/* Runs a statement for each thread of the block. On a device whose work-groups are too small for a block, a
 * work-item takes several turns. So barriers stand outside it, and what a thread keeps across them is in an
 * array of TURNS, at `turn`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these declare their arguments */
#define EACH_THREAD(thread)                                                                                  \
    for (int turn = 0, thread = thread_index(); turn < TURNS; turn++, (thread) += GROUP_THREADS)

#define STATIC_ASSERT(condition, name) typedef char name[(condition) ? 1 : -1]
/* NOLINTEND(bugprone-macro-parentheses) */

enum {
    SLOTS = GB_PIXEL_SLOTS(CHANNELS)
};

/* Aligned, so that each moves in one piece. */
typedef struct ALIGNED(8) {
    unsigned at[2];
} TwoWords;

typedef struct ALIGNED(16) {
    unsigned at[4];
} FourWords;

typedef struct ALIGNED(16) {
    float at[8];
} EightFloats;

GB_INLINE unsigned pack_low_shorts(unsigned a, unsigned b) {
    return pick_bytes(a, b, 0x5410);
}

GB_INLINE unsigned pack_low_bytes(unsigned a, unsigned b, unsigned c, unsigned d) {
    return pack_low_shorts(pick_bytes(a, b, 0x40), pick_bytes(c, d, 0x40));
}

/* For one below 2^23, in two fast instructions where a conversion would be one slow one. */
GB_INLINE float integer_to_float(unsigned integer) {
    return gb_float_of_bits(integer | 0x4b000000) - 8388608.0F;
}

/* With FAST_SUBNORMALS it takes none: read as a float's bits, the integer is itself times 2^-149. */
GB_INLINE float integer_in_units(unsigned integer) {
    return FAST_SUBNORMALS ? gb_float_of_bits(integer) : integer_to_float(integer);
}

GB_INLINE int is_finite(float value) {
    return (gb_float_bits(value) & 0x7f800000) != 0x7f800000;
}

/* The part of the target that this block makes. */
typedef struct {
    gb_span columns, rows;
} Tile;

/* The tiles at the left and right edges are the slowest, so they start first. The rest go row by row. */
GB_INLINE Tile block_tile(const gb_tiling *tiling, const gb_surface *target) {
    const int block = tiling->first_block + block_index();
    const int edges = gb_min(tiling->across, 2), inner = block - edges * tiling->down;
    const int column = inner < 0 ? block % edges * (tiling->across - 1) : 1 + inner % (tiling->across - 2);
    const int row = inner < 0 ? block / edges : inner / (tiling->across - 2);
    const int x = column * tiling->width, y = target->window.rows.first + row * tiling->height;
    const Tile tile = {{x, gb_min(x + tiling->width, target->width)},
                       {y, gb_min(y + tiling->height, target->window.rows.end)}};
    return tile;
}

/* Calls function(args, x, rows) for each column of the tile. */
#define EACH_COLUMN(function)                                                                                \
    const Tile tile = block_tile(&args->tiling, &args->target);                                              \
    EACH_THREAD (thread)                                                                                     \
        if (tile.columns.first + thread < tile.columns.end)                                                  \
    function(args, tile.columns.first + thread, tile.rows)

/* Kernels read ahead, and in whole batches. A row that is not in the window is one whose values do not
 * count, so the nearest will do. */
GB_INLINE const GB_GLOBAL byte *nearest_row(const gb_window *window, int y) {
    return gb_window_row(window, gb_clamp(y, window->rows.first, window->rows.end - 1));
}

#endif
