/* Plain convolutions. */
#include "lib/plan/weights.h"

#include <stdlib.h>
#include <string.h>

bool gb_axis_allocate(gb_axis *axis) {
    axis->weights = calloc((size_t)gb_axis_weight_rows(axis) * (size_t)axis->taps, sizeof(float));
    return axis->weights != NULL;
}

static bool allocate_convolution(gb_axis *axis, int size, int edge, int reach) {
    *axis = (gb_axis){
        .source_size = size, .size = size, .taps = 2 * reach + 1, .origin = -reach, .step = 1, .edge = edge};
    return gb_axis_allocate(axis);
}

static float *middle_of(const gb_axis *axis) {
    return axis->weights + axis->taps / 2;
}

/* From the half after the middle. */
static void complete_weights(const gb_axis *axis) {
    for (int distance = 1; distance <= axis->taps / 2; distance++)
        middle_of(axis)[-distance] = middle_of(axis)[distance];
}

bool gb_axis_gaussian(gb_axis *axis, int size, int edge, double sigma, double tail) {
    if (!allocate_convolution(axis, size, edge, gb_gaussian_reach(sigma, tail)))
        return false;
    gb_gaussian_weights(middle_of(axis), axis->taps / 2, sigma);
    complete_weights(axis);
    return true;
}

bool gb_axis_box(gb_axis *axis, int size, int edge, double radius) {
    if (!allocate_convolution(axis, size, edge, gb_box_reach(radius)))
        return false;
    gb_box_weights(middle_of(axis), axis->taps / 2, radius);
    complete_weights(axis);
    return true;
}

bool gb_axis_identity(gb_axis *axis, int size) {
    return gb_axis_box(axis, size, GB_CLAMP, 0);
}

void gb_axis_round_to_fixed(gb_axis *axis) {
    gb_round_to_fixed(middle_of(axis), axis->taps / 2);
    complete_weights(axis);
}

/* Adds what output `from` of the convolution takes from each source, to that source's row of the transpose.
 */
static void spread_output(const gb_axis *transpose, const gb_axis *axis, int from, double *taken) {
    const int reach = transpose->taps / 2;
    memset(taken, 0, (size_t)transpose->taps * sizeof *taken);
    for (int tap = 0; tap < axis->taps; tap++)
        taken[gb_edge_source(gb_axis_first(axis, from) + tap, axis->size, axis->edge) - from + reach] +=
            axis->weights[tap];
    for (int source = gb_max(from - reach, 0); source <= gb_min(from + reach, axis->size - 1); source++) {
        const int row = gb_axis_weight_row(transpose, source);
        if (row != transpose->border) /* which is the plain kernel, for all the inner outputs */
            transpose->weights[(size_t)row * transpose->taps + from - source + reach] =
                (float)taken[source - from + reach];
    }
}

/* Neither edge mode takes a sample from further away than the tap is, so the transpose is banded too. A
 * clamped edge changes only the outermost rows, and a mirrored one as many as the kernel reaches. */
bool gb_axis_transpose(gb_axis *axis) {
    const int size = axis->size, reach = gb_min(axis->taps / 2, size - 1);
    gb_axis transpose = {.source_size = size,
                         .size = size,
                         .taps = 2 * reach + 1,
                         .origin = -reach,
                         .step = 1,
                         .border = axis->edge == GB_CLAMP ? 1 : reach + 1,
                         .edge = GB_ZERO};
    transpose.border = 2 * transpose.border + 1 >= size ? size : transpose.border;
    double *taken = malloc((size_t)transpose.taps * sizeof *taken);
    const bool allocated = taken && gb_axis_allocate(&transpose);
    if (allocated && transpose.border < size)
        memcpy(transpose.weights + (size_t)transpose.border * transpose.taps, middle_of(axis) - reach,
               (size_t)transpose.taps * sizeof(float));
    for (int from = 0; allocated && from < size; from++)
        if (gb_min(from, size - 1 - from) < transpose.border + reach)
            spread_output(&transpose, axis, from, taken);
    free(taken);
    free(axis->weights);
    *axis = transpose;
    return allocated;
}

float gb_settle_within_31_bits(double largest, int count) {
    float settle = 1;
    while (settle <= largest || (largest / settle * 0x1p23 + 1) * count > 0x1p31 - 1)
        settle *= 2;
    return settle;
}
