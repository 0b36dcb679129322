/* The running sum of the box methods, for one sample. VARIANT is a GB_BOX_OF_*. */
#ifndef GB_KERNELS_PORTABLE_BOX_SUM_H
#define GB_KERNELS_PORTABLE_BOX_SUM_H

#include "portable/double.h"
#include "portable/pixels.h"

#if VARIANT == GB_BOX_OF_INTEGERS

/* In steps of the grid. It may wrap around on the way: a window's sum is still right. */
typedef unsigned Sum;

GB_INLINE Sum zero_sum(void) {
    return 0;
}

GB_INLINE Sum add_sums(Sum a, Sum b) {
    return a + b;
}

/* Plain bytes have no grid, which is as good as one of whole numbers. */
GB_INLINE float settle_of(const gb_box *box) {
    return box->settle > 0 ? box->settle : 8388608.0F;
}

GB_INLINE Sum box_term(const gb_box *box, float value, int times) {
    return (Sum)times * (Sum)gb_box_steps(value, settle_of(box));
}

GB_INLINE float box_result(const gb_box *box, Sum window, MAYBE_UNUSED float before,
                           MAYBE_UNUSED float after) {
    return (float)(int)window * (settle_of(box) * (1.0F / 8388608) * box->scale);
}

#else

typedef struct {
    Double sum;
    int spoiled; /* how many values are not finite; they add 0 to the sum */
} Sum;

GB_INLINE Sum zero_sum(void) {
    const Sum zero = {to_double(0), 0};
    return zero;
}

GB_INLINE Sum add_sums(Sum a, Sum b) {
    const Sum both = {double_sum(a.sum, b.sum), VARIANT == GB_BOX_OF_ANY ? a.spoiled + b.spoiled : 0};
    return both;
}

GB_INLINE Sum box_term(const gb_box *box, float value, int times) {
    const int is_spoiled = VARIANT == GB_BOX_OF_ANY && !is_finite(value);
    const float settled = gb_box_settle(box, is_spoiled ? 0 : value);
    const Sum term = {times == 1 || times == -1 ? to_double((float)times * settled)
                                                : double_product(to_double((float)times), to_double(settled)),
                      times * is_spoiled};
    return term;
}

/* `before` and `after` are the values just beyond the window, which count only if the box has a fraction. */
GB_INLINE float box_result(const gb_box *box, Sum window, float before, float after) {
    if (box->fraction > 0) {
        Sum ends = add_sums(box_term(box, before, 1), box_term(box, after, 1));
        ends.sum = double_product(stored_double(box->fraction), ends.sum);
        window = add_sums(window, ends);
        keep_branch();
    }
    return window.spoiled > 0 ? gb_float_of_bits(0x7fc00000)
                              : to_float(double_product(window.sum, stored_double(box->gain))) * box->scale;
}

#endif

GB_INLINE void add_pixel(Sum *sums, const gb_box *box, Pixel pixel, int times) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = add_sums(sums[c], box_term(box, pixel.at[c], times));
}

GB_INLINE void clear_sums(Sum *sums) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = zero_sum();
}

GB_INLINE Pixel box_pixel(const gb_box *box, const Sum *window, Pixel before, Pixel after) {
    Pixel result = zero_pixel();
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        result.at[c] = box_result(box, window[c], before.at[c], after.at[c]);
    return result;
}

#endif
