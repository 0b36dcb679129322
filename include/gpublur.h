/* libgpublur: blurs and other filters on the CPU or a GPU. Pixels in, pixels out.
 *
 * Results.  8- and 16-bit output is the same to the byte on every backend, instruction set, thread
 *   count and band height. It may change between releases, within the bounds in docs/usage.md.
 * Structs.  Each begins with struct_size. Start from its GPUBLUR_*_INIT macro, and the program keeps
 *   working with later releases: fields are only ever added at the end, and 0 is their default. A
 *   struct from a newer header is accepted as long as the fields this library lacks are 0.
 * Threads.  A context and its streams belong to one thread at a time. Different contexts are
 *   independent. The library never prints, exits or installs a signal handler. A forked child may go on with
 *   a context that was idle, or destroy it, but cannot use a GPU that its parent has started.
 * Buffers.  The caller owns every pixel buffer, and the library keeps no pointer to one after a call
 *   returns. Input and output must not overlap, except as gpublur_selection says.
 * CUDA.  The driver is opened on first need. The library retains the device's primary context, the one
 *   that the CUDA runtime, CuPy and PyTorch use, makes it current during a call and restores the caller's
 *   afterwards. Work on device memory is ordered after everything queued on the default stream, and is
 *   complete when the call returns, unless a gpublur_batch says otherwise.
 * OpenCL.  Its loader is opened on first need too. It works on host memory only.
 * Cache.  What NVRTC and OpenCL compile is kept under XDG_CACHE_HOME, or in the system's place for caches.
 */
#ifndef GPUBLUR_H
#define GPUBLUR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define GPUBLUR_API
#else
#define GPUBLUR_API __attribute__((visibility("default")))
#endif

#define GPUBLUR_VERSION "0.2.0"
#define GPUBLUR_MAX_RADIUS 10000
#define GPUBLUR_MAX_PASSES 8
#define GPUBLUR_MAX_REGIONS 10000
#define GPUBLUR_MAX_STEPS 16
#define GPUBLUR_MAX_MATRIX_SIDE 31
#define GPUBLUR_MAX_MAPPED_RADIUS 256
#define GPUBLUR_MAX_RESIZED_SIDE (1 << 20)
#define GPUBLUR_MAX_SIDE (1 << 26)
#define GPUBLUR_MAX_THREADS 1024

/* Later releases may add values: treat any other than GPUBLUR_OK as a failure. */
typedef enum gpublur_status {
    GPUBLUR_OK = 0,
    GPUBLUR_ERROR_INVALID = 1,     /* a parameter is wrong; nothing was done */
    GPUBLUR_ERROR_MEMORY = 2,      /* the host or the GPU ran out of memory */
    GPUBLUR_ERROR_UNAVAILABLE = 3, /* the backend cannot be used on this machine */
    GPUBLUR_ERROR_DEVICE = 4,      /* the GPU failed during the work */
    GPUBLUR_ERROR_LIMIT = 5        /* the work would need more than max_memory */
} gpublur_status;

/* The version of the library in use, which may be later than GPUBLUR_VERSION. */
GPUBLUR_API const char *gpublur_version(void);

/* A fixed sentence for a status, for when there is no context to ask. */
GPUBLUR_API const char *gpublur_status_text(gpublur_status status);

/* ---- Contexts ---------------------------------------------------------------------------------- */

typedef enum gpublur_backend {
    /* Whichever is expected to finish first. Device memory goes to the GPU. Host memory begins on the CPU,
     * and moves to a GPU that is up once the CPU has proved slower than the copies would be. It starts the
     * GPU by itself for a long stream, or once many jobs have kept the CPU busy; gpublur_start_gpu does so at
     * once. If the GPU is missing or fails, the CPU completes work on host memory with the same bytes. Later
     * releases may choose better.
     */
    GPUBLUR_BACKEND_AUTO = 0,
    GPUBLUR_BACKEND_CPU = 1,
    GPUBLUR_BACKEND_CUDA = 2,
    GPUBLUR_BACKEND_OPENCL = 3, /* any OpenCL 1.2 device, even one that is a CPU */
    GPUBLUR_BACKEND_GPU = 4     /* CUDA if that works, and else OpenCL on a GPU, which is AUTO's order too */
} gpublur_backend;

/* Bits of gpublur_options.disable, for tests and comparisons. They change speed, never pixels, so
 * unknown bits are ignored. */
#define GPUBLUR_DISABLE_SIMD 0x1U      /* CPU: plain C only */
#define GPUBLUR_DISABLE_AVX512 0x2U    /* CPU: nothing wider than AVX2 */
#define GPUBLUR_DISABLE_TENSOR 0x4U    /* GPU: no tensor-core kernels, as on GPUs before Ampere */
#define GPUBLUR_DISABLE_TUNED_GPU 0x8U /* CUDA: only the kernels that OpenCL runs too */

typedef struct gpublur_options {
    size_t struct_size;
    uint64_t max_memory; /* bound on the host memory that one job allocates, in bytes; 0: none */
    int32_t backend;     /* a gpublur_backend */
    int32_t device;      /* which GPU, as its backend counts them; OpenCL's other devices follow its GPUs */
    uint32_t threads;    /* CPU threads, the caller's included; 0: the CPUs and quota of this process */
    uint32_t band_rows;  /* rows that a stream filters at a time; 0: chosen for speed */
    uint64_t disable;    /* GPUBLUR_DISABLE_* bits */
} gpublur_options;

#define GPUBLUR_OPTIONS_INIT                                                                                 \
    { sizeof(gpublur_options), 0, GPUBLUR_BACKEND_AUTO, 0, 0, 0, 0 }

/* Holds threads, GPU state and scratch memory. Keep one for many images. */
typedef struct gpublur_context gpublur_context;

/* options may be NULL. Starts neither threads nor the GPU, so it is cheap. GPUBLUR_ERROR_INVALID means an
 * option that is out of range, or newer than this library. */
GPUBLUR_API gpublur_status gpublur_create(const gpublur_options *options, gpublur_context **context);

/* Close the context's streams first. Waits for a GPU that is still starting. NULL is allowed. */
GPUBLUR_API void gpublur_destroy(gpublur_context *context);

/* Starts the GPU now, to learn whether it is usable or to pay for the start at a chosen time.
 * Optional: every call starts what it needs. Does nothing with GPUBLUR_BACKEND_CPU. */
GPUBLUR_API gpublur_status gpublur_start_gpu(gpublur_context *context);

/* Frees the host memory that the context keeps from one job for the next. NULL is allowed. */
GPUBLUR_API void gpublur_trim(gpublur_context *context);

/* Is told how much of the present gpublur_apply, or of the latest stream, is done: from 0 to 1. It runs on
 * the thread that made the call, and must not use the context. */
typedef void gpublur_progress(void *argument, double done);

/* A NULL callback ends the reports. */
GPUBLUR_API void gpublur_set_progress(gpublur_context *context, gpublur_progress *callback, void *argument);

/* Why the latest call that does work failed, as one line; "" if it succeeded. Valid until the next. */
GPUBLUR_API const char *gpublur_error(const gpublur_context *context);

/* ---- Images ------------------------------------------------------------------------------------ */

typedef enum gpublur_sample_type {
    GPUBLUR_U8 = 0,
    GPUBLUR_U16 = 1, /* in the machine's byte order */
    GPUBLUR_F32 = 2, /* full scale is 1; never clipped */
    /* Only in a gpublur_tensor. They are filtered as GPUBLUR_F32 is, and rounded once, to nearest. */
    GPUBLUR_F16 = 3, /* IEEE half precision */
    GPUBLUR_BF16 = 4 /* the upper half of a float */
} gpublur_sample_type;

typedef enum gpublur_alpha {
    GPUBLUR_ALPHA_NONE = 0,         /* grey, RGB, CMYK, or any other data */
    GPUBLUR_ALPHA_STRAIGHT = 1,     /* the last of 2 or 4 channels is alpha, as in PNG */
    GPUBLUR_ALPHA_PREMULTIPLIED = 2 /* the same, and colour is already multiplied by it */
} gpublur_alpha;

typedef enum gpublur_memory {
    GPUBLUR_MEMORY_HOST = 0,
    /* A pointer from cudaMalloc or cuMemAlloc on the context's device. Kernels read whole aligned
     * 4-byte words, so a checker may want the allocation's size to be a multiple of 4. */
    GPUBLUR_MEMORY_CUDA = 1
} gpublur_memory;

/* Interleaved samples, top row first. pixels and stride are multiples of the sample's size. */
typedef struct gpublur_image {
    size_t struct_size;
    void *pixels;       /* never written through in an input */
    size_t stride;      /* bytes from one row to the next; 0: rows are packed */
    uint32_t width;     /* 1 to GPUBLUR_MAX_SIDE */
    uint32_t height;    /* 1 to GPUBLUR_MAX_SIDE */
    uint32_t channels;  /* 1 to 4 */
    int32_t type;       /* a gpublur_sample_type */
    uint32_t max_value; /* full scale of integer samples, such as 1023; 0: all of the type. Larger
                           samples in an input give unspecified pixels. */
    int32_t alpha;      /* a gpublur_alpha */
    int64_t memory;     /* a gpublur_memory */
} gpublur_image;

#define GPUBLUR_IMAGE_INIT                                                                                   \
    { sizeof(gpublur_image), NULL, 0, 0, 0, 0, GPUBLUR_U8, 0, GPUBLUR_ALPHA_NONE, GPUBLUR_MEMORY_HOST }

/* ---- Filters ----------------------------------------------------------------------------------- */

/* docs/filters.md has their formulas. Some have a lower limit on the radius, given here. */
typedef enum gpublur_filter_kind {
    GPUBLUR_GAUSSIAN = 0,  /* the radius is the standard deviation */
    GPUBLUR_BOX = 1,       /* a window of 2 * radius + 1; a fraction weights its two end taps */
    GPUBLUR_UNSHARP = 2,   /* sharpens, by the difference from a Gaussian */
    GPUBLUR_MEDIAN = 3,    /* of a box's window; the radius is rounded, and 127 at most */
    GPUBLUR_BILATERAL = 4, /* a Gaussian that keeps edges; 32 at most */
    GPUBLUR_SOBEL = 5,     /* the strength of edges; it has no radius */
    GPUBLUR_MOTION = 6,    /* the mean along a line; 1000 at most */
    GPUBLUR_LENS = 7,      /* the mean over a disc; 500 at most */
    GPUBLUR_PIXELATE = 8,  /* the mean of each cell, whose side is the radius, rounded */
    GPUBLUR_REDACT = 9,    /* fills a selection, using nothing that is in it; it has no radius */
    GPUBLUR_KERNEL = 10,   /* your own, from `source`; it needs CUDA and NVRTC, and takes no selection */
    GPUBLUR_RESIZE = 11,   /* to another size; it has no radius, and takes no selection */
    GPUBLUR_TONE = 12,     /* brightness, contrast, saturation and a tint; it has no radius */
    GPUBLUR_BACKDROP = 13, /* the image within a size, over a blurred copy that covers it; no selection */
    GPUBLUR_SHADOW = 14,   /* CSS's drop-shadow, under an image that has alpha */
    GPUBLUR_GLOW = 15,     /* adds a Gaussian of what is bright */
    GPUBLUR_HIGHPASS = 16, /* the difference from a Gaussian; in integer samples, around middle grey */
    GPUBLUR_ERODE = 17,    /* the least of a box's window; the radius is rounded */
    GPUBLUR_DILATE = 18,   /* the greatest */
    GPUBLUR_MATRIX = 19    /* a correlation with `weights`; it has no radius */
} gpublur_filter_kind;

/* How an image goes into a width and a height that have other proportions. */
typedef enum gpublur_fit {
    GPUBLUR_CONTAIN = 0, /* all of it, so one side of the result is shorter */
    GPUBLUR_COVER = 1,   /* cropped at the centre */
    GPUBLUR_FILL = 2     /* stretched */
} gpublur_fit;

typedef enum gpublur_resize_method {
    GPUBLUR_LANCZOS = 0,
    GPUBLUR_CUBIC = 1,
    GPUBLUR_TRIANGLE = 2, /* linear interpolation */
    GPUBLUR_AREA = 3,
    GPUBLUR_NEAREST = 4
} gpublur_resize_method;

/* What lies outside a row abcd. */
typedef enum gpublur_edge {
    GPUBLUR_EDGE_CLAMP = 0,   /* aaa|abcd */
    GPUBLUR_EDGE_REFLECT = 1, /* cba|abcd */
    GPUBLUR_EDGE_MIRROR = 2,  /* dcb|abcd */
    GPUBLUR_EDGE_WRAP = 3,    /* bcd|abcd */
    GPUBLUR_EDGE_ZERO = 4     /* 000|abcd */
} gpublur_edge;

/* Bits of gpublur_filter.flags. */
#define GPUBLUR_LINEAR 0x1U            /* filter integer colour in linear light (the sRGB curve) */
#define GPUBLUR_INDEPENDENT_ALPHA 0x2U /* do not weight colour by straight alpha */
#define GPUBLUR_USE_RADIUS_Y 0x4U      /* `radius` is then only the horizontal one */
#define GPUBLUR_DITHER 0x8U            /* round 8-bit output with a fixed pattern, against banding */
#define GPUBLUR_USE_COLOR 0x10U        /* see `color` */

/* Apply the transpose of a Gaussian or a box, which takes the gradient at its output to that at its input.
 * For float samples that are not weighted by alpha, and with no selection. */
#define GPUBLUR_ADJOINT 0x20U

#define GPUBLUR_USE_EDGE_Y 0x40U      /* `edge` is then only for the left and the right */
#define GPUBLUR_RELATIVE_RADIUS 0x80U /* the radii are shares of the longer side of the step's input */

/* First add a transparent border for the filter to fill. It is 3 sigma wide, or else the radius for each
 * pass, rounded up; a shadow's offset adds to it. The images must have alpha. */
#define GPUBLUR_EXPAND 0x100U

#define GPUBLUR_BLUE_FIRST 0x200U /* for tone's saturation: the channels are BGR, as in OpenCV */

/* In pixels from the top left corner. It takes every pixel that it touches, and is clipped to the image; one
 * that is wholly outside is an error. This struct will not grow. */
typedef struct gpublur_region {
    double x, y, width, height;
    double scale; /* multiplies the filter's radii here; 0 means 1 */
} gpublur_region;

/* In pixels, where (0, 0) is the top left corner of the first pixel. */
typedef struct gpublur_point {
    double x, y;
} gpublur_point;

/* Like a region, it takes every pixel that it touches. Its last point joins its first. If it crosses itself,
 * all that it winds around is inside. A point whose x is NaN ends one part and begins another, and the parts
 * add up. This struct will not grow. */
typedef struct gpublur_polygon {
    const gpublur_point *points;
    size_t count;
    double pad_x, pad_y; /* it grows by this much to the left and right, and up and down */
    double scale;        /* as a region's */
} gpublur_polygon;

/* Bits of gpublur_selection.flags. */
#define GPUBLUR_ELLIPSES 0x1U /* each region is the ellipse within its box */
#define GPUBLUR_INVERT 0x2U   /* swap what is filtered and what is kept */
#define GPUBLUR_PANORAMA                                                                                     \
    0x4U /* what leaves the image at the left or the right comes in at the other side                        \
          */

/* Where to filter: some regions and polygons, or a mask. Other pixels are copied, and those that are kept
 * have no part in a mean. Only gpublur_apply takes a selection. In CUDA memory it has to be a mask that is
 * there too, on one filter other than redact, with no dither or change of type.
 *
 * With a mean (Gaussian, box, motion, lens or pixelate), or redact without a feather, the output may be the
 * input itself, described alike. That saves the copy. */
typedef struct gpublur_selection {
    size_t struct_size;
    const gpublur_region *regions; /* with the polygons up to GPUBLUR_MAX_REGIONS, or none at all */
    size_t region_count;
    const gpublur_image
        *mask;      /* of the image's size, with one channel: white is filtered, and grey is mixed */
    double feather; /* the width of a soft border outside the regions */
    uint32_t guard; /* redact takes nothing from this many pixels around what it hides; 64 at most */
    uint32_t flags;
    const gpublur_polygon *polygons;
    size_t polygon_count;
} gpublur_selection;

#define GPUBLUR_SELECTION_INIT                                                                               \
    { sizeof(gpublur_selection), NULL, 0, NULL, 0, 0, 0, NULL, 0 }

/* Settings that the kind of filter has no use for are ignored.
 *
 * Filters that are linked by `next` are a chain, of up to GPUBLUR_MAX_STEPS steps, and every call that takes
 * a filter takes one. Between its steps samples are floats, so they are rounded and clipped only once.
 * GPUBLUR_DITHER on any step is for that rounding. */
typedef struct gpublur_filter {
    size_t struct_size;
    double radius;   /* in pixels, 0 to GPUBLUR_MAX_RADIUS; 0 leaves an axis alone */
    double radius_y; /* the vertical radius, with GPUBLUR_USE_RADIUS_Y */
    int32_t kind;    /* a gpublur_filter_kind */
    int32_t edge;    /* a gpublur_edge */
    uint32_t passes; /* box only: repeat up to GPUBLUR_MAX_PASSES times; 0 means 1 */
    uint32_t flags;
    double amount;    /* unsharp and glow: up to 10; 0 means 1 */
    double threshold; /* unsharp and glow: less than this is left alone; 0 to 1, of full scale */
    double range;     /* bilateral: the standard deviation of colour, of full scale; 0 means 0.1 */
    double angle;     /* motion: degrees clockwise from the horizontal */
    /* With GPUBLUR_USE_COLOR, each 0 to 1. Redact fills with it: a value for each of the image's channels.
     * Tone lays it over the image, and a shadow has it: a value for each channel but alpha, and its opacity
     * in color[3]. */
    float color[4];
    const gpublur_selection *selection; /* NULL: the whole image */
    const char *source; /* kernel: CUDA C++, as in docs/kernels.md. One that does not compile is
                           GPUBLUR_ERROR_INVALID */
    const struct gpublur_filter *next; /* the next step, or NULL */
    /* Gaussian: a pixel's sigma is the radius times this image's value there, from 0 to 1. It has one
     * channel, is in the same kind of memory as the input, and is scaled to that if it has the same
     * proportions. The radius is GPUBLUR_MAX_MAPPED_RADIUS at most and the same both ways, and there can be
     * no selection. A stream reads its pixels until it is closed. */
    const gpublur_image *radius_map;
    /* Matrix: rows of weights, which are divided by their sum unless that is 0. Both sides are odd, and
     * GPUBLUR_MAX_MATRIX_SIDE at most. */
    const double *weights;
    uint32_t weights_width, weights_height;
    /* Resize and backdrop: the size to fit. A side that is 0 follows from the other, and if both are, the
     * size is the input's times `scale`. */
    uint32_t width, height;
    double scale;
    int32_t fit;    /* resize: a gpublur_fit */
    int32_t method; /* resize: a gpublur_resize_method */
    /* Tone: CSS's factors less 1, so 0 changes nothing, and -0.3 is brightness(0.7). From -1 to 10^6. */
    double brightness_change, contrast_change, saturation_change;
    int32_t offset_x, offset_y; /* shadow: to the right and down, up to GPUBLUR_MAX_RADIUS either way */
    int64_t edge_y;             /* above and below, with GPUBLUR_USE_EDGE_Y: a gpublur_edge */
} gpublur_filter;

#define GPUBLUR_FILTER_INIT                                                                                  \
    {                                                                                                        \
        sizeof(gpublur_filter), 0, 0, GPUBLUR_GAUSSIAN, GPUBLUR_EDGE_CLAMP, 0, 0, 0, 0, 0, 0, {0, 0, 0, 0},  \
            NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, GPUBLUR_CONTAIN, GPUBLUR_LANCZOS, 0, 0, 0, 0, 0,    \
            GPUBLUR_EDGE_CLAMP                                                                               \
    }

/* Replaces a width and a height by those that the filter makes of them. They differ only after a resize, a
 * backdrop or GPUBLUR_EXPAND. */
GPUBLUR_API gpublur_status gpublur_output_size(gpublur_context *context, const gpublur_filter *filter,
                                               uint32_t *width, uint32_t *height);

/* Filters a whole image. The output has the size that gpublur_output_size gives, and the input's channels,
 * alpha and memory; their type, max_value and stride may differ. After a failure the output's pixels are
 * unspecified. */
GPUBLUR_API gpublur_status gpublur_apply(gpublur_context *context, const gpublur_filter *filter,
                                         const gpublur_image *input, const gpublur_image *output);

/* The host memory that gpublur_apply would allocate, whatever max_memory is. It reads no pixels, so those of
 * the two images may be NULL. */
GPUBLUR_API gpublur_status gpublur_memory_needed(gpublur_context *context, const gpublur_filter *filter,
                                                 const gpublur_image *input, const gpublur_image *output,
                                                 uint64_t *bytes);

/* How many pixels away from a result the filter reads, at most: the overlap that tiles of a larger image
 * need. Pixelate, redact, kernels, selections, radius maps, relative radii and changes of size depend on
 * where a tile lies, and are GPUBLUR_ERROR_INVALID.
 */
GPUBLUR_API gpublur_status gpublur_reach(gpublur_context *context, const gpublur_filter *filter,
                                         uint32_t *pixels);

/* ---- Tensors ----------------------------------------------------------------------------------- */

/* Images of one size, in any layout. The steps are in bytes, and are multiples of the sample's size. They may
 * be negative, and in an input 0. For a packed N x C x H x W array of floats they are 4CHW, 4W, 4 and 4HW. */
typedef struct gpublur_tensor {
    size_t struct_size;
    void *data; /* the first sample of the first image */
    int64_t image_step, row_step, pixel_step, channel_step;
    uint32_t count;    /* of images; count times channels is 1 to 2^31 - 1 */
    uint32_t width;    /* 1 to GPUBLUR_MAX_SIDE */
    uint32_t height;   /* 1 to GPUBLUR_MAX_SIDE */
    uint32_t channels; /* any number; but 4 at most with alpha, a selection, dither, bilateral or tone */
    int32_t type;      /* a gpublur_sample_type */
    int32_t alpha;     /* a gpublur_alpha */
    int64_t memory;    /* a gpublur_memory */
} gpublur_tensor;

#define GPUBLUR_TENSOR_INIT                                                                                  \
    {                                                                                                        \
        sizeof(gpublur_tensor), NULL, 0, 0, 0, 0, 0, 0, 0, 0, GPUBLUR_U8, GPUBLUR_ALPHA_NONE,                \
            GPUBLUR_MEMORY_HOST                                                                              \
    }

/* A bit of gpublur_batch.flags: return as soon as work on device memory is queued.
 *
 * The tensors, and the context, must then last until the stream has done it. Scratch memory comes from a
 * stream-ordered pool, so one context may serve any number of streams. Once the same call has been made
 * before, and so its kernels are loaded, it can be captured in a CUDA graph, which needs the context for as
 * long as it is used. On a driver without such pools (before CUDA 11.2), a call that needs scratch waits. */
#define GPUBLUR_NO_WAIT 0x1U

typedef struct gpublur_batch {
    size_t struct_size;
    /* In host memory, one for each image, in place of the filter's; or NULL. They are read during the call.
     * Without radii_y or GPUBLUR_USE_RADIUS_Y, `radii` serves both axes. They go only with a single step that
     * has no radius map, relative radius or GPUBLUR_EXPAND. */
    const double *radii, *radii_y;
    void *cuda_stream; /* the cudaStream_t or CUstream for device memory; NULL: the default stream */
    uint64_t flags;
} gpublur_batch;

#define GPUBLUR_BATCH_INIT                                                                                   \
    { sizeof(gpublur_batch), NULL, NULL, NULL, 0 }

/* Filters each image of a tensor, with the bytes that a call for it alone would give. The two tensors agree
 * in all but their data, steps and size, which is as for gpublur_apply. The memory that one spans must not
 * reach into the other's, and the output's samples must all be apart. `batch` may be NULL. The filter may be
 * any but GPUBLUR_KERNEL. The report has no times for device memory. */
GPUBLUR_API gpublur_status gpublur_apply_tensor(gpublur_context *context, const gpublur_filter *filter,
                                                const gpublur_tensor *input, const gpublur_tensor *output,
                                                const gpublur_batch *batch);

/* ---- Streams of rows --------------------------------------------------------------------------- */

/* Filters an image that passes by from top to bottom, in host memory that follows width * radius,
 * not height (with GPUBLUR_EDGE_WRAP the top needs the bottom, so rows may be held to the end).
 *
 *     while (rows remain to be pulled) {
 *         gpublur_stream_push(...);   takes as many rows as there is room for, perhaps none
 *         gpublur_stream_pull(...);   gives as many rows as can be made, perhaps none
 *     }
 *
 * If a pull gives none while rows remain, the next push takes at least one. */
typedef struct gpublur_stream gpublur_stream;

/* The images only describe the rows: their pixels and stride are ignored. */
GPUBLUR_API gpublur_status gpublur_stream_open(gpublur_context *context, const gpublur_filter *filter,
                                               const gpublur_image *input, const gpublur_image *output,
                                               gpublur_stream **stream);

/* Offers the next `count` rows of the input, which are copied. A stride of 0 means packed rows. */
GPUBLUR_API gpublur_status gpublur_stream_push(gpublur_stream *stream, const void *rows, size_t stride,
                                               uint32_t count, uint32_t *taken);

/* Asks for up to `count` further rows of the output. The filtering happens in this call. */
GPUBLUR_API gpublur_status gpublur_stream_pull(gpublur_stream *stream, void *rows, size_t stride,
                                               uint32_t count, uint32_t *given);

/* Pulling this many rows at a time saves a copy. Any other count works. */
GPUBLUR_API uint32_t gpublur_stream_band_rows(const gpublur_stream *stream);

/* May be called at any point, and is all that is left to do after a failure. NULL is allowed. */
GPUBLUR_API void gpublur_stream_close(gpublur_stream *stream);

/* ---- Reports ----------------------------------------------------------------------------------- */

/* Where the latest gpublur_apply ran, or the latest stream so far, and how long it took. The texts are
 * for people, may change between releases, and are valid until the next call on the context. With several
 * streams open at once, the figures are their sum. */
typedef struct gpublur_report {
    size_t struct_size;
    const char *cpu_name; /* the instruction set and thread count */
    const char *gpu_name; /* "" until the GPU has been started */
    const char *reason;   /* why the work ran where it did */
    uint64_t cpu_rows;    /* rows of output from each backend */
    uint64_t gpu_rows;
    double startup_ms; /* driver, CUDA context and kernels, over the whole life of the context */
    double upload_ms;
    double kernel_ms; /* the filter alone; on the GPU, by the device's own clock */
    double download_ms;
    uint64_t memory_bytes;   /* what counts against max_memory; also set by GPUBLUR_ERROR_LIMIT */
    const char *gpu_backend; /* "cuda" or "opencl"; "" until the GPU has been started */
} gpublur_report;

#define GPUBLUR_REPORT_INIT                                                                                  \
    { sizeof(gpublur_report), NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, NULL }

GPUBLUR_API gpublur_status gpublur_get_report(gpublur_context *context, gpublur_report *report);

#ifdef __cplusplus
}
#endif

#endif
