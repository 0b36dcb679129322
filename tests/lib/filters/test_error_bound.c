/* The worst error that any input could give, from a Gaussian plan's own weights.
 *
 * An output is a weighted sum of the input. The input that does most harm is white wherever the plan's
 * weight is above the true one and black elsewhere, or the reverse. The two axes' errors at most add. */
#include <math.h>
#include <string.h>

#include "lib/filters/filters.h"
#include "lib/plan/pyramid.h"
#include "support/reference.h"

/* Replaces the weights on an axis's outputs by the weights that they put on its sources. */
static double *trace_back(const gb_axis *axis, double *on_outputs) {
    double *on_sources = allocate((size_t)axis->source_size * sizeof *on_sources);
    for (int output = 0; output < axis->size; output++) {
        for (int tap = 0; on_outputs[output] != 0 && tap < axis->taps; tap++) {
            const int source =
                gb_edge_source(gb_axis_first(axis, output) + tap, axis->source_size, axis->edge);
            if (source != GB_OUTSIDE)
                on_sources[source] += on_outputs[output] * gb_axis_weights(axis, output)[tap];
        }
    }
    free(on_outputs);
    return on_sources;
}

/* As a share of full scale. */
static double worst_error_at(const gb_plan *plan, int output) {
    const int size = plan->request.width;
    double *weights = allocate((size_t)size * sizeof *weights),
           *truth = allocate((size_t)size * sizeof *truth);
    weights[output] = 1;
    for (int i = plan->stage_count - 1; i >= 0; i--)
        weights = trace_back(&plan->stages[i].x, weights);
    add_true_weights(truth, size, output, GPUBLUR_GAUSSIAN, plan->request.radius_x, plan->request.edge);
    double above = 0, below = 0;
    for (int i = 0; i < size; i++) {
        above += fmax(weights[i] - truth[i], 0);
        below += fmax(truth[i] - weights[i], 0);
    }
    free(weights);
    free(truth);
    return fmax(above, below);
}

/* In levels, before the last rounding: at both edges, and at each phase of the grid in the middle. */
static double worst_error(double sigma, int size, int edge, int max) {
    const int type = max == UINT8_MAX ? GB_U8 : GB_U16;
    const gb_request request = {.radius_x = sigma,
                                .radius_y = sigma,
                                .passes = 1,
                                .edge = edge,
                                .edge_y = edge,
                                .width = size,
                                .height = GB_PYRAMID_TAPS,
                                .channels = 1,
                                .input_type = type,
                                .input_max = max,
                                .output_type = type,
                                .output_max = max};
    gb_plan *plan = gb_plan_create(&request, gb_plan_request, &(gb_error){0});
    double worst = 0;
    for (int i = 0; i < 6; i++) {
        const int offset = (int)(i * i * (0.1 * sigma + 0.3));
        const int outputs[] = {offset, size - 1 - offset, size / 2 + i * (1 + (int)fmin(sigma / 8, 10))};
        for (int k = 0; k < COUNT(outputs); k++)
            worst = fmax(worst, worst_error_at(plan, gb_clamp(outputs[k], 0, size - 1)));
    }
    /* Both integer methods can lose an eighth of a level between their passes, and cells are rounded too. */
    const gb_method method = plan->stages[0].method;
    const double between_passes = method == GB_METHOD_FIXED    ? 1.0 / 8
                                  : method == GB_METHOD_REDUCE ? 1.0 / 8 + 2.0 / 256
                                                               : 0;
    gb_plan_release(plan);
    return 2 * worst * max + between_passes;
}

static void sweep(int max, double allowed) {
    static const double switches[] = {3.69, 3.7, 5.99, 6,   7.59, 7.6, 11.99, 12,   22,   23.99,
                                      24,   44,  96,   191, 192,  256, 1024,  1025, 10000};
    double largest = 0;
    for (int i = 0; i < 130 + COUNT(switches); i++) {
        const double sigma = i < COUNT(switches) ? switches[i] : 0.1 * pow(1.06, i - COUNT(switches));
        const int sizes[] = {
            1, 2, 7, 17, (int)sigma + 3, 3 * (int)sigma + 10, (int)fmin(14 * sigma, 30000) + 41};
        for (int k = 0; k < 5 * COUNT(sizes); k++) {
            const double error = worst_error(sigma, sizes[k / 5], k % 5, max);
            if (!(error < allowed))
                fail_msg("sigma %g, size %d, edge %d: up to %.3f levels", sigma, sizes[k / 5], k % 5, error);
            largest = fmax(largest, error);
        }
    }
    print_message("at most %.3f levels of %d before rounding\n", largest, max);
}

static void eight_bits_are_within_one_level_of_the_rounded_truth(void **state) {
    sweep(UINT8_MAX, 1);
}

/* Half a level goes to rounding the result, and one to the rounding of floats. */
static void sixteen_bits_are_within_one_part_in_8192(void **state) {
    sweep(UINT16_MAX, 8 - 1.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(eight_bits_are_within_one_level_of_the_rounded_truth),
                                       cmocka_unit_test(sixteen_bits_are_within_one_part_in_8192)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
