/* A filter along one axis. Shared with the kernels, so free of system headers. */
#ifndef GB_LIB_PLAN_AXIS_H
#define GB_LIB_PLAN_AXIS_H

#include "lib/plan/edge.h"

/* The multi-rate Gaussian's spline spans four cells of its coarse grid, of at most 64 pixels each. */
enum {
    GB_SPLINE_CELLS = 4,
    GB_MAX_CELL = 64
};

/* A banded matrix: output i is the sum over j < taps of weights(i)[j] * source[first(i) + j], with the
 * source extended by `edge`. In floats, the sum starts at 0 and takes one fused multiply-add per tap,
 * in the order of j. One shape serves a plain convolution, decimation (step > 1), interpolation
 * (phase_bits > 0) and a convolution whose ends have the image's edges folded in (border > 0). */
typedef struct gb_axis {
    GB_GLOBAL float *weights; /* gb_axis_weight_rows() rows of `taps` */
    int source_size, size;
    int taps;
    int origin, step, phase_bits;
    int border; /* how many outputs at each end have weights of their own; `size` if all do */
    int edge;
    /* For float output, else 0: a sum that is within this share of its middle tap becomes that tap. It
     * covers the sum's own rounding, so that flat stays exactly flat. */
    float snap;
    int skips_zeros; /* samples may not be finite, so a weight of 0 must not touch one */
    /* For resizing, else 0. Output i then begins at (start + i * pace) / GB_PACE_ONE, rounded down, and
     * `step` is only the most that this moves on by. */
    gb_int64 pace, start;
} gb_axis;

#define GB_PACE_ONE ((gb_int64)1 << 32)

GB_INLINE float gb_snap(float sum, float middle, float snap) {
    return __builtin_fabsf(sum - middle) < __builtin_fabsf(middle) * snap ? middle : sum;
}

GB_INLINE int gb_axis_first(const gb_axis *axis, int output) {
    return axis->pace ? (int)((axis->start + output * axis->pace) >> 32)
                      : (output >> axis->phase_bits) * axis->step + axis->origin;
}

/* The positions of the extended source that some outputs read. */
GB_INLINE gb_span gb_axis_reads(const gb_axis *axis, gb_span outputs) {
    const gb_span reads = {gb_axis_first(axis, outputs.first),
                           gb_axis_first(axis, outputs.end - 1) + axis->taps};
    return reads;
}

GB_INLINE int gb_axis_weight_rows(const gb_axis *axis) {
    return axis->border > 0 ? gb_min(2 * axis->border + 1, axis->size) : 1 << axis->phase_bits;
}

GB_INLINE int gb_axis_weight_row(const gb_axis *axis, int output) {
    if (axis->border == 0)
        return output & ((1 << axis->phase_bits) - 1);
    const int counted_from_end = gb_axis_weight_rows(axis) - (axis->size - output);
    return gb_max(gb_min(output, axis->border), counted_from_end);
}

/* An output that uses the given row of weights. */
GB_INLINE int gb_axis_output_of_row(const gb_axis *axis, int row) {
    return axis->border > 0 && row > axis->border ? axis->size - gb_axis_weight_rows(axis) + row : row;
}

GB_INLINE const GB_GLOBAL float *gb_axis_weights(const gb_axis *axis, int output) {
    return axis->weights + (gb_int64)gb_axis_weight_row(axis, output) * axis->taps;
}

/* A box along one axis: output i is gain * (the sum over i - radius to i + radius, plus `fraction` of
 * the two samples beyond). Sums are in double, where the plan makes them exact, so their order is free. */
typedef struct gb_box {
    gb_double fraction, gain;
    int size, radius, edge;
    /* Adding and then subtracting this rounds a value to a grid on which sums of doubles are exact. */
    float settle;
    float scale; /* multiplies the output once that is a float */
} gb_box;

/* The step of the grid, which a value below `settle` is a whole number of. */
GB_INLINE float gb_box_step(const gb_box *box) {
    return box->settle * (1.0f / 8388608);
}

/* gb_box_term of a value below `settle`, counted in steps. */
GB_INLINE int gb_box_steps(float value, float settle) {
    return (int)(gb_float_bits(value + settle) - gb_float_bits(settle));
}

GB_INLINE gb_span gb_box_window(const gb_box *box, int output) {
    const gb_span window = {output - box->radius, output + box->radius + 1};
    return window;
}

GB_INLINE float gb_box_settle(const gb_box *box, float value) {
    return (value + box->settle) - box->settle;
}

#ifndef GB_SOFT_DOUBLE
GB_INLINE double gb_box_term(const gb_box *box, float value) {
    return gb_box_settle(box, value);
}
#endif

#endif
