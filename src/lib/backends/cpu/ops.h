/* The inner loops of the CPU backend: a table filled with plain C, then overridden per instruction
 * set. Every version of an entry gives the same bits. */
#ifndef GB_LIB_BACKENDS_CPU_OPS_H
#define GB_LIB_BACKENDS_CPU_OPS_H

#include <stddef.h>
#include <stdint.h>

#include "lib/backends/cpu/ahead.h"

/* An array marked "padded" may be read and written this many bytes past its end. */
enum {
    GB_CPU_PADDING = 512
};

/* The largest box whose sum stays in a signed short. */
enum {
    GB_MAX_SHORT_AREA = 127
};

/* Rows for add_byte_rows to add in registers before the sums are touched; few enough for the prefetchers. */
enum {
    GB_BYTE_ROWS_AT_ONCE = 8
};

/* One weighted sum of rows, element by element. */
typedef struct gb_row_sum {
    const float **rows; /* padded */
    float *weights;
    int taps;
    const float *middle; /* the middle tap's row, and the axis's snap to it */
    float snap;
    gb_ahead ahead;
} gb_row_sum;

/* A symmetric kernel in fixed point, two distances from the middle at a time: pairs[i] holds the weights
 * of distances 2i and 2i + 1 in its low and high half. The middle's weight is halved, since the middle
 * is added to itself like any other distance's two taps. */
typedef struct gb_fixed_kernel {
    int32_t pairs[GB_FIXED_MAX_REACH / 2 + 1];
    int pair_count;
    gb_ahead ahead;
} gb_fixed_kernel;

/* Pixels that a running sum takes in and lets go of. A step, in samples, is negative along a
 * reflection and 0 along a clamped edge. The arrays are padded. */
typedef struct gb_slide {
    const void *entering, *leaving;
    ptrdiff_t entering_step, leaving_step;
    int pixels, channels;
} gb_slide;

/* The state of a precise running sum along a row. */
typedef struct gb_pixel_sum {
    double sum[GB_MAX_CHANNELS];
    double left[GB_MAX_CHANNELS];     /* the pixel that left last */
    int32_t spoiled[GB_MAX_CHANNELS]; /* how many values in the window are not finite */
    int32_t left_spoiled[GB_MAX_CHANNELS];
} gb_pixel_sum;

/* The same for the sums down a row of columns. */
typedef struct gb_column_sums {
    double *sum;
    int32_t *spoiled; /* NULL while every value has been finite */
    int count;
} gb_column_sums;

/* Functions that read 8-bit samples and return a uint32_t give the AND of the input's 32-bit words,
 * which shows at no cost whether it was opaque. */
typedef struct gb_cpu_ops {
    const char *name;
    int vector_bytes; /* 0 for plain C */

    /* Stored samples to working values (padded) and back, by lib/plan/pixel.h. */
    void (*decode)(float *values, const void *samples, int pixels, const gb_encoding *encoding);
    void (*encode)(void *samples, const float *values, int pixels, const gb_encoding *encoding);

    /* GB_METHOD_FLOAT. `in` holds the pixels that `outputs` read. All arrays are padded. */
    void (*sum_rows)(float *out, const gb_row_sum *sum, int count);
    /* The same for two outputs, the second with every tap one row further on, so `rows` has one row more. */
    void (*sum_rows_twice)(float *const out[2], const gb_row_sum *sum, int count);
    void (*sum_pixels)(float *out, const float *in, const gb_axis *axis, gb_span outputs, int channels);

    /* GB_METHOD_FIXED. The 16-bit arrays are padded; `in` and `rows` point at the middle tap. */
    uint32_t (*widen)(int16_t *out, const uint8_t *in, int count);
    void (*fixed_row)(int16_t *out, const int16_t *in, int channels, const gb_fixed_kernel *kernel,
                      int count);
    void (*fixed_column)(uint8_t *out, const int16_t *const *rows, const gb_fixed_kernel *kernel, int count);

    /* GB_METHOD_INTEGER_BOX. The 32-bit arrays are padded. */
    uint32_t (*add_byte_rows)(int32_t *sums, const uint8_t *const *rows, int row_count, int times, int count);
    uint32_t (*slide_byte_columns)(int32_t *sums, const uint8_t *entering, const uint8_t *leaving, int count);
    void (*add_byte_pixels)(int32_t *sum, const gb_slide *slide, int times);
    void (*slide_byte_pixels)(int32_t *out, int32_t *sum, const gb_slide *slide);
    void (*scale_to_bytes)(uint8_t *out, const int32_t *sums, float scale, int count);

    /* The same with grids. Plain 16-bit samples are their own terms, and other rows come as working values.
     */
    void (*add_short_rows)(int32_t *sums, const uint8_t *const *rows, int row_count, int times, int count);
    void (*slide_short_terms)(int32_t *sums, const uint16_t *entering, const uint16_t *leaving, int count);
    void (*add_terms)(int32_t *sums, const float *values, int times, const gb_box *y, int count);
    void (*settle_columns)(int32_t *out, const int32_t *sums, const gb_box *y, const gb_box *x, int count);
    void (*scale_to_values)(float *out, const int32_t *sums, const gb_box *x, int count);
    void (*scale_to_shorts)(uint16_t *out, const int32_t *sums, const gb_box *x, int count);
    /* The same where a window's sum fits in 16 bits. `sums` is padded, and begins with the first window. */
    uint32_t (*slide_short_columns)(uint16_t *sums, const uint8_t *entering, const uint8_t *leaving,
                                    int count);
    void (*sum_short_columns)(uint8_t *out, const uint16_t *sums, const gb_stage *stage, int count,
                              const gb_ahead ahead[2]);

    /* GB_METHOD_BOX. A slide first gives the result for the window as it stands, then moves it on. */
    bool (*are_finite)(const float *values, int count);
    void (*add_row)(const gb_column_sums *sums, const float *row, int times, const gb_box *box);
    void (*slide_columns)(float *out, const gb_column_sums *sums, const float *const rows[3],
                          const gb_box *box);
    void (*add_pixels)(gb_pixel_sum *sum, const gb_slide *slide, int times, const gb_box *box);
    void (*slide_pixels)(float *out, gb_pixel_sum *sum, const gb_slide *slide, const gb_box *box,
                         bool handles_non_finite);
} gb_cpu_ops;

/* The rows of slide_columns. */
enum {
    GB_LEFT_BEFORE,
    GB_LEAVING,
    GB_ENTERING
};

/* The best that this CPU has, less the GPUBLUR_DISABLE_* bits in `disable`. */
gb_cpu_ops gb_cpu_ops_select(uint64_t disable);

extern const gb_cpu_ops gb_cpu_ops_plain;
void gb_cpu_ops_use_avx2(gb_cpu_ops *ops);
void gb_cpu_ops_use_neon(gb_cpu_ops *ops);
void gb_cpu_ops_use_avx512(gb_cpu_ops *ops);

#endif
