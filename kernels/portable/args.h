/* What the host and the portable kernels agree on: arguments, block shapes and shared memory. Every pointer
 * here is a device address.
 *
 * Where shared memory depends on `threads`, the host takes fewer than usual if the device has too little. */
#ifndef GB_KERNELS_PORTABLE_ARGS_H
#define GB_KERNELS_PORTABLE_ARGS_H

#include "lib/plan/axis.h"
#include "lib/plan/parameters.h"
#include "lib/plan/pixel.h"
#include "lib/plan/window.h"

typedef struct gb_surface {
    gb_window window;
    gb_encoding encoding;
    int width;
    int alignment; /* every row begins at a multiple of this power of two, 16 at most */
} gb_surface;

/* A block makes one tile. */
typedef struct gb_tiling {
    int across, down, width, height;
    int first_block; /* of this launch, where the tiles are shared among several */
} gb_tiling;

/* A kernel reads the parts that its stage's method has. */
typedef struct gb_stage_args {
    gb_surface source, target, sides[3];
    gb_tiling tiling;
    int source_height;
    gb_axis x, y;
    /* The same matrices with GB_GROUP outputs as one: each tap has a weight for every output of the
     * group, 0 where it lies outside that output's band. Taps come in multiples of GB_GROUP_BATCH. */
    gb_axis groups_x, groups_y;
    gb_box box_x, box_y;
    gb_parameters parameters;
    gb_int64 map_pace_x, map_pace_y; /* the size of the first side over the target's */
    GB_GLOBAL int *translucent;      /* set to 1 if any alpha is below full scale; may be null */
} gb_stage_args;

/* Every device has this much for a block. */
enum {
    GB_LEAST_SHARED = 15 << 10
};

/* In shared memory a pixel takes a power of two of 4-byte values, so that it moves as one vector. */
#define GB_PIXEL_SLOTS(channels) ((channels) == 3 ? 4 : (channels))

/* For the kernels that have no number of their own, and the filters. */
enum {
    GB_OPERATION_THREADS = 128,
    GB_EXTEND_ROWS = 8,
    GB_CONVERT_ROWS = 4,
    GB_LENS_ROWS = 16,
    GB_MASK_ROWS = 2,
    GB_POINT_ROWS = 8,
    GB_MAPPED_ROWS = 8,
    GB_MATRIX_ROWS = 6,
    GB_MATRIX_TAPS = 3
};

/* ---- extreme_rows.cl, which has two lines of so many words, and reads one word beyond each ---- */

enum {
    GB_EXTREME_THREADS = 256,
    GB_EXTREME_WORDS = 7 * GB_EXTREME_THREADS,
    GB_EXTREME_SHARED = (2 * GB_EXTREME_WORDS + 4) * 4
};

/* ---- extreme_square.cl ---- */

enum {
    GB_MOST_SQUARE_REACH = 4,
    GB_SQUARE_ROWS = 32
};

/* ---- resample.cl ---- */

enum {
    GB_GROUP = 8,
    GB_GROUP_BATCH = 4,
    GB_RESAMPLE_THREADS = 256,
    GB_ENLARGING_TAPS = 7,
    GB_STAGED_TAPS = 128
};

/* With one round no row sums are held while columns are summed, which leaves registers for a third block. */
enum {
    GB_RESAMPLE_GENERAL,
    GB_RESAMPLE_NON_FINITE,
    GB_RESAMPLE_ONE_ROUND,
    GB_RESAMPLE_ENLARGING
};

#define GB_RESAMPLE_SHARED(channels, threads)                                                                \
    (GB_GROUP * 4 * (2 * GB_STAGED_TAPS + ((threads) + 1) * GB_PIXEL_SLOTS(channels)))

/* ---- reduce.cl ---- */

enum {
    GB_REDUCE_ROWS = 12,
    GB_REDUCE_SHARED = GB_REDUCE_ROWS * GB_OPERATION_THREADS * 4 * 2
};

/* A block reads a word for each thread, which covers three cells more than it makes. */
#define GB_REDUCE_CELLS(channels) (GB_OPERATION_THREADS / (channels)-3)

/* ---- fixed.h ---- */

enum {
    GB_FIXED_THREADS = 256,
    GB_FIXED_ROWS = 64,
    GB_FIXED_TAPS = 48
};

#define GB_FIXED_WIDTH(channels, threads) ((threads) / 2 / GB_PIXEL_SLOTS(channels))
#define GB_FIXED_SHARED(threads)                                                                             \
    ((GB_FIXED_ROWS + GB_FIXED_TAPS) * ((threads) + 8) + ((threads) / 2 + 3 * GB_FIXED_TAPS) * 4)

/* ---- scan.h, box_columns.cl, box_rows.cl ---- */

enum {
    GB_SCAN_EACH = 4,
    GB_SCAN_SEGMENT = 16
};

#define GB_SCAN_SHARED(channels, threads, sum_bytes)                                                         \
    ((channels) * ((threads)*GB_SCAN_EACH / GB_SCAN_SEGMENT * (GB_SCAN_SEGMENT + 2) + 1) * (sum_bytes))

/* What a box sums. They are macros because they choose a type. */
#define GB_BOX_OF_FINITE 0
#define GB_BOX_OF_ANY 1
#define GB_BOX_OF_INTEGERS 2

#define GB_BOX_SUM_BYTES(variant) ((variant) == GB_BOX_OF_INTEGERS ? 4 : 24)
#define GB_BOX_ROW_THREADS(variant) ((variant) == GB_BOX_OF_INTEGERS ? 128 : 64)

#endif
