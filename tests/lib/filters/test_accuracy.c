/* The CPU against the float64 truth. test_same_bytes.c carries the result over to every other backend. */
#include <math.h>

#include "support/cases.h"
#include "support/reference.h"

typedef struct errors {
    double worst; /* as a share of what is allowed */
    double bias;  /* in levels, against rounding the truth */
} errors;

static errors measure(const test_case *t, const double *truth) {
    const int width = (int)t->output.width, channels = (int)t->input.channels,
              count = width * (int)t->output.height * channels;
    const double full = full_scale(&t->output);
    const bool coarse = t->output.type != GPUBLUR_F32 && full <= 4095;
    const bool dithered = t->filter.flags & GPUBLUR_DITHER && t->output.type == GPUBLUR_U8;
    const double allowed = !coarse ? (t->filter.next ? 8.0 : 1.0) / 8192 : (dithered ? 1.5 : 1) / full;
    errors found = {0};
    for (int i = 0; i < count; i++) {
        const int c = i % channels;
        const bool colour = c < channels - (t->input.alpha != GPUBLUR_ALPHA_NONE);
        const double result = get_sample(&t->output, i / channels % width, i / channels / width, c) / full;
        const double alpha =
            colour && (is_weighted(&t->filter, &t->input) || (t->filter.next && t->input.alpha))
                ? truth[i - c + channels - 1]
                : 1;
        if (isnan(truth[i]) || isnan(alpha))
            continue;
        /* The sRGB curve ends at white, but not within a chain. */
        const double top =
            t->output.type != GPUBLUR_F32 || (colour && is_linear(&t->filter, &t->input) && !t->filter.next)
                ? 1
                : INFINITY;
        const double wanted = fmin(fmax(truth[i], t->output.type == GPUBLUR_F32 ? -INFINITY : 0), top);
        double error = result - wanted;
        if (colour && !coarse && is_linear(&t->filter, &t->input))
            error = srgb_to_light(result) - srgb_to_light(wanted);
        error *= fmin(fmax(alpha, 0), 1);
        found.worst = isnan(error) ? INFINITY : fmax(found.worst, fabs(error) / allowed);
        found.bias += (result * full - floor(truth[i] * full + 0.5)) / count;
    }
    return found;
}

static errors run_case(gpublur_context *context, const test_case *t) {
    apply(context, &t->filter, &t->input, &t->output);
    double *truth = true_result(&t->filter, &t->input);
    const errors found = measure(t, truth);
    free(truth);
    return found;
}

static void check_cases(case_maker *make, int count, int longest) {
    gpublur_context *context = new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0);
    for (int number = 0; number < case_count(count); number++) {
        test_case t = make(number, longest);
        const double worst = run_case(context, &t).worst;
        if (worst >= 1)
            fail_msg("%s: off by %.3f times the bound", t.description, worst);
        free_case(&t);
    }
    gpublur_destroy(context);
}

static void blurs_are_within_the_bound(void **state) {
    check_cases(random_case, 500, 160);
}

static void the_other_filters_are_within_the_bound(void **state) {
    check_cases(random_filter_case, 700, 100);
}

static void selections_are_within_the_bound(void **state) {
    check_cases(random_selected_case, 400, 100);
}

static void changes_of_size_are_within_the_bound(void **state) {
    check_cases(random_resize_case, 400, 140);
}

/* Fine output has the error of each step, and of what later steps make of it. */
static void chains_round_once(void **state) {
    check_cases(random_chain_case, 400, 70);
}

static void rounding_has_no_bias(void **state) {
    static const double radii[] = {0.7, 2, 5, 8, 20};
    gpublur_context *context = new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0);
    dice d = dice_for(0);
    test_case t = {.input = new_image(240, 240, 3, GPUBLUR_U8, 0),
                   .output = new_image(240, 240, 3, GPUBLUR_U8, 0)};
    fill_with_noise(&t.input, &d);
    for (int i = 0; i < 4 * COUNT(radii); i++) {
        t.filter = make_filter(i % 2, radii[i / 4], GPUBLUR_EDGE_CLAMP);
        if (i / 2 % 2) /* of 0: the second pass then rounds what the first has rounded */
            t.filter.flags = GPUBLUR_USE_RADIUS_Y;
        assert_true(fabs(run_case(context, &t).bias) < 0.02);
    }
    free_case(&t);
    gpublur_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(blurs_are_within_the_bound),
                                       cmocka_unit_test(the_other_filters_are_within_the_bound),
                                       cmocka_unit_test(selections_are_within_the_bound),
                                       cmocka_unit_test(changes_of_size_are_within_the_bound),
                                       cmocka_unit_test(chains_round_once),
                                       cmocka_unit_test(rounding_has_no_bias)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
