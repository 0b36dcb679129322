/* What the host and CUDA's own kernels agree on, beyond portable/args.h. */
#ifndef GB_KERNELS_CUDA_ARGS_H
#define GB_KERNELS_CUDA_ARGS_H

#include "lib/plan/view.h"
#include "portable/args.h"

enum {
    GB_WARP = 32
};

/* Most kernels give each thread this many neighbouring pixels, which is a whole number of words. */
enum {
    GB_QUAD = 4
};

/* What one warp needs to turn its quads into aligned stores. */
#define GB_STAGING_BYTES(pixel_bytes) (GB_WARP * GB_QUAD * (pixel_bytes) + 16)

/* ---- resample_small.cu, decimate.cu, warp_interpolate.cu ---- */

enum {
    GB_SMALL_THREADS = 256,
    GB_DECIMATE_THREADS = 128,
    GB_INTERPOLATE_THREADS = 128
};

#define GB_INTERPOLATE_SHARED(pixel_bytes)                                                                   \
    (2 * GB_MAX_CELL * 16 + GB_INTERPOLATE_THREADS / GB_WARP * GB_STAGING_BYTES(pixel_bytes))
#define GB_DECIMATE_PITCH (GB_DECIMATE_THREADS + GB_DECIMATE_THREADS / 8)
#define GB_DECIMATE_SHARED(channels)                                                                         \
    (5 * GB_MAX_CELL * 16 + 2 * GB_QUAD * GB_DECIMATE_PITCH * GB_PIXEL_SLOTS(channels) * 4)

/* ---- warp_reduce.cu, warp_expand.cu ---- */

/* A warp of warp_reduce.cu reads three quads more than it makes cells, and starts on a whole sector. */
enum {
    GB_PYRAMID_THREADS = 128,
    GB_REDUCE_LANES = 28
};

/* With few channels a thread takes several quads, to move 16 bytes at a time. */
#define GB_PYRAMID_QUADS(channels) (4 / GB_PIXEL_SLOTS(channels))
#define GB_EXPAND_SHARED (GB_PYRAMID_THREADS / GB_WARP * GB_STAGING_BYTES(4))

/* ---- convolve.cu ---- */

enum {
    GB_CONVOLVE_RUN = 32,
    GB_CONVOLVE_TAPS = 49,   /* of the widest kernel */
    GB_CONVOLVE_OPTIONAL = 4 /* taps at each end that a kernel can leave out */
};

#define GB_CONVOLVE_THREADS(channels) ((channels) == 3 ? 192 : 256)
#define GB_CONVOLVE_WIDTH(channels) (2 * GB_CONVOLVE_THREADS(channels) / (channels))
/* At this pitch the channels of consecutive rows fall into consecutive banks. */
#define GB_CONVOLVE_PITCH(channels, taps)                                                                    \
    (((GB_CONVOLVE_WIDTH(channels) + (taps)-1) * (channels) + 31) / 32 * 32 + (channels))
#define GB_CONVOLVE_SHARED(channels, taps)                                                                   \
    ((GB_CONVOLVE_RUN + (taps)-1) * 4 + GB_CONVOLVE_RUN * GB_CONVOLVE_PITCH(channels, taps) * 4)

/* An axis's weights, with the middle tap in the middle and zeros around. */
typedef struct gb_centred_weights {
    float at[GB_CONVOLVE_TAPS];
} gb_centred_weights;

typedef struct gb_convolve_args {
    gb_surface source, target;
    gb_tiling tiling;
    gb_axis x, y;
    gb_centred_weights across, down;
} gb_convolve_args;

/* ---- radii.h ---- */

enum {
    GB_MAX_RADII = 256,
    GB_MAX_SHORT_REACH = 32
};

/* The radii of a launch's images, for a kernel that makes its own weights. Those of image i are at `step`
 * times (i + first_plane) / planes. A negative one leaves the image out. */
typedef struct gb_radii {
    int planes; /* 0 if a plan gives the weights */
    int first_plane, step, offset_of_y;
    double values[GB_MAX_RADII];
} gb_radii;

/* A symmetric kernel, by distance from the middle. */
typedef struct gb_short_kernel {
    int reach;
    float weights[GB_MAX_SHORT_REACH + 3];
} gb_short_kernel;

/* ---- batch.cu, relayout.cu, upload.cu ---- */

enum {
    GB_BATCH_THREADS = 256,
    GB_BATCH_RUN = 32,
    GB_BATCH_PITCH = GB_BATCH_THREADS + 1,
    GB_UPLOAD_WORDS = 1000
};

/* The last runs of the last row read up to a row beyond it. */
#define GB_BATCH_SHARED                                                                                      \
    ((GB_BATCH_RUN + 2 * GB_MAX_SHORT_REACH) * 12 + (GB_BATCH_RUN + 1) * GB_BATCH_PITCH * 4 +                \
     2 * (int)sizeof(gb_short_kernel) + 12)

typedef struct gb_view_args {
    gb_view source, target;
} gb_view_args;

typedef struct gb_batch_args {
    gb_view source, target;
    int tile_width, tiles_across;
    int is_box, edge, is_adjoint;
    gb_radii radii;
} gb_batch_args;

/* Unlike a copy from host memory, arguments never make the caller wait, and a CUDA graph keeps them. */
typedef struct gb_upload_args {
    unsigned *target;
    int count;
    unsigned words[GB_UPLOAD_WORDS];
} gb_upload_args;

/* ---- tensor.cu ---- */

enum {
    GB_TENSOR_STAGES = 3,
    GB_TENSOR_ROWS = 16
};

/* The widest kernels need more registers than two blocks of eight warps leave them. */
#define GB_TENSOR_WARPS(channels, steps) ((steps) >= 4 && (channels) != 3 ? 4 : 8)
#define GB_TENSOR_REACH(steps) (((steps)-1) * 8)
/* With few channels a warp takes several tiles of 16 pixels, to have as much to do. */
#define GB_TENSOR_TILES(channels) ((channels) <= 2 ? 4 / (channels) : 1)
#define GB_TENSOR_STRIP(channels, steps) (GB_TENSOR_WARPS(channels, steps) * 16 * GB_TENSOR_TILES(channels))
#define GB_TENSOR_ROW_BYTES(channels, steps)                                                                 \
    ((GB_TENSOR_STRIP(channels, steps) + 2 * GB_TENSOR_REACH(steps)) * (channels))
/* Room for any misalignment, and a pitch at which a warp's eight rows fall into different banks. */
#define GB_TENSOR_PITCH(channels, steps)                                                                     \
    ((channels) == 4 ? (GB_TENSOR_ROW_BYTES(4, steps) + 20 + 63) / 128 * 128 + 64                            \
                     : (GB_TENSOR_ROW_BYTES(channels, steps) + 20 + 15) / 32 * 32 + 16)
#define GB_TENSOR_OUT_PITCH(channels, steps) (GB_TENSOR_STRIP(channels, steps) * (channels) + 16)
#define GB_TENSOR_SHARED(channels, steps)                                                                    \
    (GB_TENSOR_ROWS * (GB_TENSOR_STAGES * (GB_TENSOR_PITCH(channels, steps) + 4) +                           \
                       2 * GB_TENSOR_OUT_PITCH(channels, steps)) +                                           \
     2 * (int)sizeof(gb_short_kernel))

/* For fixed_batch.cu too. */
typedef struct gb_tensor_args {
    gb_surface source, target;
    gb_tiling tiling;
    gb_axis x, y;     /* a box has no weights, only taps */
    int *translucent; /* set to 1 if any alpha is below full scale; may be null */
    gb_radii radii;
} gb_tensor_args;

/* ---- tensor_probe.cu ---- */

typedef struct gb_probe_args {
    int *exact; /* set to 1 if the tensor cores keep subnormal halves */
} gb_probe_args;

/* ---- warp_box_rows.cu, integer_box.cu, box_segments.cu ---- */

enum {
    GB_BOX_THREADS = 128,
    GB_INTEGER_BOX_MAX_THREADS = 512,
    GB_MAX_SEGMENT_ROWS = 256
};

/* What an integer box sums: plain samples, or the working values of bytes, weighted by alpha or as light. */
enum {
    GB_BOX_OF_BYTES,
    GB_BOX_OF_SHORTS,
    GB_BOX_OF_LIGHT,
    GB_BOX_OF_WEIGHTED
};

/* For each thread. */
#define GB_INTEGER_BOX_COLUMNS(channels) ((channels) <= 2 ? 16 : 8)
#define GB_SEGMENT_WORDS(channels, kind)                                                                     \
    (GB_INTEGER_BOX_COLUMNS(channels) * (channels) / ((kind) == GB_BOX_OF_BYTES ? 2 : 1))

#define GB_INTEGER_BOX_HALO(channels, radius) gb_round_up((radius) + 1, GB_INTEGER_BOX_COLUMNS(channels))

/* Where a column's prefix sum is kept. The gaps keep both writers and readers in different banks. */
#define GB_PREFIX_SLOT(channels, column) ((column) + (column) / (GB_WARP / GB_PIXEL_SLOTS(channels)))

/* The last warp that stores may read a whole run of quads beyond the block's columns. */
#define GB_PREFIX_BYTES(channels, threads)                                                                   \
    (GB_PREFIX_SLOT(channels, GB_INTEGER_BOX_COLUMNS(channels) * (threads) + GB_WARP * GB_QUAD) *            \
     GB_PIXEL_SLOTS(channels) * 4)
#define GB_COLUMN_TABLE_BYTES(channels, threads) (GB_INTEGER_BOX_COLUMNS(channels) * (threads)*4)
#define GB_INTEGER_BOX_SHARED(channels, pixel_bytes, threads)                                                \
    (GB_COLUMN_TABLE_BYTES(channels, threads) + GB_PREFIX_BYTES(channels, threads) +                         \
     GB_INTEGER_BOX_MAX_THREADS / GB_WARP * 16 + (threads) / GB_WARP * GB_STAGING_BYTES(pixel_bytes))

typedef struct gb_box_args {
    gb_surface source, target;
    gb_tiling tiling;
    gb_box x, y;
    /* Row s holds the sums of as many extended rows as a tile has, from the top of the first window of the
     * tiles in row s. It has GB_SEGMENT_WORDS for each thread's columns, halo included. May have no rows. */
    gb_window segments;
    int *translucent;
} gb_box_args;

#endif
