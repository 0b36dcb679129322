/* The running sums that need no intrinsics. Each instruction set's file compiles its own copy.
 *
 * Along a row each sum depends on the one before, so the lanes of a vector are the channels of one
 * pixel. With fewer than four channels the spare lanes compute on the next pixel, and the next store
 * overwrites what they leave. */
#ifndef GB_LIB_BACKENDS_CPU_OPS_RUNNING_SUMS_H
#define GB_LIB_BACKENDS_CPU_OPS_RUNNING_SUMS_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "lib/backends/cpu/ops.h"

/* Unsigned, since the spare lanes may overflow. */
typedef uint32_t pixel_u32 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t pixel_i32 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float pixel_f32 __attribute__((vector_size(16), aligned(4), may_alias));
typedef double pixel_f64 __attribute__((vector_size(32), aligned(8), may_alias));

static void add_byte_pixels(int32_t *sum, const gb_slide *slide, int times) {
    const int32_t *entering = slide->entering;
    pixel_u32 total = {0};
#pragma GCC unroll 4
    for (int i = 0; i < slide->pixels; i++)
        total += *(const pixel_u32 *)(entering + i * slide->entering_step);
    *(pixel_u32 *)sum += total * (uint32_t)times;
}

GB_INLINE void slide_byte_pixels_by(int32_t *out, int32_t *sum, const gb_slide *slide, ptrdiff_t channels,
                                    ptrdiff_t entering_step, ptrdiff_t leaving_step) {
    const int32_t *entering = slide->entering, *leaving = slide->leaving;
    const int pixels = slide->pixels;
    pixel_u32 total = *(pixel_u32 *)sum;
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < pixels; i++) {
        *(pixel_u32 *)(out + i * channels) = total;
        pixel_u32 change = *(const pixel_u32 *)(entering + i * entering_step) -
                           *(const pixel_u32 *)(leaving + i * leaving_step);
        total += change;
    }
    *(pixel_u32 *)sum = total;
}

static void slide_byte_pixels(int32_t *out, int32_t *sum, const gb_slide *slide) {
    const bool inside = slide->entering_step == slide->channels && slide->leaving_step == slide->channels;
    if (inside && slide->channels == 3)
        slide_byte_pixels_by(out, sum, slide, 3, 3, 3);
    else if (inside && slide->channels == 4)
        slide_byte_pixels_by(out, sum, slide, 4, 4, 4);
    else
        slide_byte_pixels_by(out, sum, slide, slide->channels, slide->entering_step, slide->leaving_step);
}

GB_INLINE int32_t is_spoiled(float value) {
    return !(fabsf(value) <= FLT_MAX);
}

static bool are_finite(const float *values, int count) {
    int32_t spoiled = 0;
    for (int i = 0; i < count; i++)
        spoiled |= is_spoiled(values[i]);
    return !spoiled;
}

GB_INLINE double finite_term(const gb_box *box, float value, bool handles_non_finite) {
    return gb_box_term(box, handles_non_finite && is_spoiled(value) ? 0 : value);
}

static void add_row(const gb_column_sums *sums, const float *row, int times, const gb_box *box) {
    const gb_box copy = *box;
    const int count = sums->count;
    for (int i = 0; i < count; i++)
        sums->sum[i] += times * finite_term(&copy, row[i], true);
    if (sums->spoiled)
        for (int i = 0; i < count; i++)
            sums->spoiled[i] += times * is_spoiled(row[i]);
}

GB_INLINE void slide_columns_as(float *restrict out, const gb_column_sums *sums, const float *const rows[3],
                                gb_box box, bool handles_non_finite, bool fractional) {
    const float *before = rows[GB_LEFT_BEFORE], *leaving = rows[GB_LEAVING], *entering = rows[GB_ENTERING];
    double *restrict sum = sums->sum;
    int32_t *restrict spoiled = sums->spoiled;
    const int count = sums->count;
    for (int i = 0; i < count; i++) {
        const double next = finite_term(&box, entering[i], handles_non_finite);
        const double window =
            fractional ? sum[i] + box.fraction * (finite_term(&box, before[i], handles_non_finite) + next)
                       : sum[i];
        float result = (float)(window * box.gain);
        sum[i] += next - finite_term(&box, leaving[i], handles_non_finite);
        if (handles_non_finite) {
            const int32_t spoiled_ends = fractional ? is_spoiled(before[i]) | is_spoiled(entering[i]) : 0;
            result = (spoiled[i] | spoiled_ends) ? NAN : result;
            spoiled[i] += is_spoiled(entering[i]) - is_spoiled(leaving[i]);
        }
        out[i] = result;
    }
}

static void slide_columns(float *out, const gb_column_sums *sums, const float *const rows[3],
                          const gb_box *box) {
    if (sums->spoiled && box->fraction > 0)
        slide_columns_as(out, sums, rows, *box, true, true);
    else if (sums->spoiled)
        slide_columns_as(out, sums, rows, *box, true, false);
    else if (box->fraction > 0)
        slide_columns_as(out, sums, rows, *box, false, true);
    else
        slide_columns_as(out, sums, rows, *box, false, false);
}

/* The terms of one pixel, with 0 for, and -1 in `spoiled` at, each that is not finite. */
GB_INLINE void load_terms(pixel_f64 *terms, pixel_i32 *spoiled, const float *pixel, float settle,
                          bool handles_non_finite) {
    pixel_f32 values = *(const pixel_f32 *)pixel;
    *spoiled = (pixel_i32){0};
    if (handles_non_finite) {
        const pixel_i32 exponents = (pixel_i32)values & 0x7f800000;
        *spoiled = exponents == 0x7f800000;
        values = (pixel_f32)((pixel_i32)values & ~*spoiled);
    }
    values = (values + settle) - settle;
    *terms = (pixel_f64){values[0], values[1], values[2], values[3]};
}

/* Also makes the last pixel added the one that left last. */
static void add_pixels(gb_pixel_sum *sum, const gb_slide *slide, int times, const gb_box *box) {
    pixel_f64 total = {0}, terms = {0};
    pixel_i32 total_spoiled = {0}, spoiled = {0};
    for (int i = 0; i < slide->pixels; i++) {
        load_terms(&terms, &spoiled, (const float *)slide->entering + i * slide->entering_step, box->settle,
                   true);
        total += terms;
        total_spoiled -= spoiled;
    }
    *(pixel_f64 *)sum->sum += total * (double)times;
    *(pixel_i32 *)sum->spoiled += total_spoiled * times;
    *(pixel_f64 *)sum->left = terms;
    *(pixel_i32 *)sum->left_spoiled = spoiled;
}

GB_INLINE void slide_pixels_as(float *out, gb_pixel_sum *sum, gb_slide slide, gb_box box,
                               bool handles_non_finite, bool fractional) {
    const float *entering = slide.entering, *leaving = slide.leaving;
    pixel_f64 total = *(pixel_f64 *)sum->sum, left = *(pixel_f64 *)sum->left, next;
    pixel_i32 spoiled = *(pixel_i32 *)sum->spoiled, left_spoiled = *(pixel_i32 *)sum->left_spoiled,
              next_spoiled;
    for (ptrdiff_t i = 0; i < slide.pixels; i++) {
        load_terms(&next, &next_spoiled, entering + i * slide.entering_step, box.settle, handles_non_finite);
        pixel_f64 window = total;
        pixel_i32 window_spoiled = spoiled;
        if (fractional) {
            window += box.fraction * (left + next);
            window_spoiled |= left_spoiled | next_spoiled;
        }
        pixel_i32 bits = (pixel_i32) __builtin_convertvector(window * box.gain, pixel_f32);
        if (handles_non_finite) /* all bits set is a NaN */
            bits |= window_spoiled != 0;
        *(pixel_i32 *)(out + i * slide.channels) = bits;
        load_terms(&left, &left_spoiled, leaving + i * slide.leaving_step, box.settle, handles_non_finite);
        total += next - left;
        spoiled += left_spoiled - next_spoiled;
    }
    *(pixel_f64 *)sum->sum = total;
    *(pixel_f64 *)sum->left = left;
    *(pixel_i32 *)sum->spoiled = spoiled;
    *(pixel_i32 *)sum->left_spoiled = left_spoiled;
}

static void slide_pixels(float *out, gb_pixel_sum *sum, const gb_slide *slide, const gb_box *box,
                         bool handles_non_finite) {
    if (handles_non_finite && box->fraction > 0)
        slide_pixels_as(out, sum, *slide, *box, true, true);
    else if (handles_non_finite)
        slide_pixels_as(out, sum, *slide, *box, true, false);
    else if (box->fraction > 0)
        slide_pixels_as(out, sum, *slide, *box, false, true);
    else
        slide_pixels_as(out, sum, *slide, *box, false, false);
}

#endif
