/* What regions and masks promise exactly. test_accuracy.c has their formula. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/cases.h"
#include "support/reference.h"

enum {
    WIDTH = 70,
    HEIGHT = 50
};

static const gpublur_region BOX = {20, 10, 30, 20, 0};

static int set_up(void **state) {
    *state = new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0);
    return 0;
}

static int tear_down(void **state) {
    gpublur_destroy(*state);
    return 0;
}

static bool is_within(int x, int y, gpublur_region box, int border) {
    return x >= box.x - border && x < box.x + box.width + border && y >= box.y - border &&
           y < box.y + box.height + border;
}

static gpublur_image noise(int number) {
    dice d = dice_for(number);
    const gpublur_image image = new_image(WIDTH, HEIGHT, 1 + number % 4, number / 4 % 3, 0);
    fill_with_noise(&image, &d);
    return image;
}

static gpublur_image filtered(void **state, gpublur_filter filter, const gpublur_selection *selection,
                              const gpublur_image *input) {
    const gpublur_image output = new_image_like(input);
    filter.selection = selection;
    apply(*state, &filter, input, &output);
    return output;
}

static void scramble(const gpublur_image *image, bool inside, int border) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int c = 0; c < (int)image->channels && is_within(x, y, BOX, border) == inside; c++)
                set_sample(image, x, y, c, image->type == GPUBLUR_F32 ? NAN : full_scale(image));
}

static void assert_equal_on(const gpublur_image *a, const gpublur_image *b, bool inside, int border) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int c = 0; c < (int)a->channels && is_within(x, y, BOX, border) == inside; c++)
                if (get_sample(a, x, y, c) != get_sample(b, x, y, c))
                    fail_msg("%u channels of type %d differ at %d,%d", a->channels, a->type, x, y);
}

static void pixels_outside_are_unchanged(void **state) {
    for (int number = 0; number < 120; number++) {
        const gpublur_selection selection = {sizeof selection, &BOX, 1, .feather = number % 7,
                                             .flags = number % 11 < 5 ? GPUBLUR_ELLIPSES : 0};
        gpublur_filter filter = make_filter(number / 12, 3, number % 5);
        filter.flags = (number % 3 ? 0 : GPUBLUR_LINEAR) | (number % 2 ? GPUBLUR_DITHER : 0);
        gpublur_image input = noise(number), output = filtered(state, filter, &selection, &input);
        assert_equal_on(&input, &output, false, number % 7);
        assert_memory_not_equal(input.pixels, output.pixels, image_bytes(&input));
        free_image(&input);
        free_image(&output);
    }
}

static void kept_pixels_do_not_bleed_into_a_mean(void **state) {
    static const int means[] = {GPUBLUR_GAUSSIAN, GPUBLUR_BOX, GPUBLUR_MOTION, GPUBLUR_LENS,
                                GPUBLUR_PIXELATE};
    for (int number = 0; number < 120; number++) {
        const bool inverted = number >= 60;
        const gpublur_selection selection = {sizeof selection, &BOX, 1,
                                             .flags = inverted ? GPUBLUR_INVERT : 0};
        const gpublur_filter filter = make_filter(means[number / 12 % 5], 9, number % 5);
        gpublur_image input = noise(number), first = filtered(state, filter, &selection, &input);
        scramble(&input, inverted, 0);
        gpublur_image second = filtered(state, filter, &selection, &input);
        assert_equal_on(&first, &second, !inverted, 0);
        free_image(&input);
        free_image(&first);
        free_image(&second);
    }
}

static void redact_uses_nothing_that_it_hides(void **state) {
    for (int number = 0; number < 72; number++) {
        const gpublur_region halves[] = {{20, 10, 10, 20, 0}, {30, 10, 20, 20, 0}};
        const gpublur_selection selection = {sizeof selection, halves, 2, .feather = number % 5,
                                             .guard = number < 36 ? 0 : 2};
        const gpublur_filter filter = make_filter(GPUBLUR_REDACT, 0, GPUBLUR_EDGE_CLAMP);
        gpublur_image input = noise(number), first = filtered(state, filter, &selection, &input);
        scramble(&input, true, (int)selection.guard);
        gpublur_image second = filtered(state, filter, &selection, &input);
        assert_equal_on(&first, &second, true, 0);
        assert_equal_on(&first, &second, false, (int)selection.guard);
        free_image(&input);
        free_image(&first);
        free_image(&second);
    }
}

/* The boxes are near enough for each to lie in what another reads. Two are too large for the small patches'
 * method. */
static void in_place_gives_the_same(void **state) {
    static const int kinds[] = {GPUBLUR_GAUSSIAN, GPUBLUR_BOX,      GPUBLUR_MOTION,
                                GPUBLUR_LENS,     GPUBLUR_PIXELATE, GPUBLUR_REDACT};
    static const gpublur_region boxes[] = {
        {0, 2, 68, 9, 0}, {3, 14, 20, 20, 0}, {26, 14, 9, 20, 0}, {2, 37, 68, 13, 0}};
    for (int number = 0; number < 144; number++) {
        gpublur_filter filter = make_filter(kinds[number / 12 % 6], 5, number % 5);
        const gpublur_selection selection = {sizeof selection,
                                             boxes,
                                             COUNT(boxes),
                                             .feather = filter.kind != GPUBLUR_REDACT && number % 3 == 0,
                                             .guard = (uint32_t)number % 3,
                                             .flags = number < 72  ? 0
                                                      : number % 7 ? GPUBLUR_ELLIPSES
                                                                   : GPUBLUR_INVERT};
        gpublur_image image = noise(number), apart = filtered(state, filter, &selection, &image);
        filter.selection = &selection;
        apply(*state, &filter, &image, &image);
        assert_equal_on(&image, &apart, true, 0);
        assert_equal_on(&image, &apart, false, 0);
        filter.kind = GPUBLUR_MEDIAN;
        assert_int_equal(gpublur_apply(*state, &filter, &image, &image), GPUBLUR_ERROR_INVALID);
        free_image(&image);
        free_image(&apart);
    }
}

/* Strips that meet themselves across an edge on one axis alone, or on none, against the formula on the whole
 * image. */
static void a_patch_needs_no_more_than_its_support(void **state) {
    for (int number = 0; number < 120; number++) {
        dice d = dice_for(number);
        const double length = 66 + roll(&d, 85), start = roll(&d, 2) * (150 - length),
                     middle = 50 + roll(&d, 40);
        const gpublur_region strip = number % 2 ? (gpublur_region){start, middle, length, 7, 0}
                                                : (gpublur_region){middle, start, 7, length, 0};
        const gpublur_selection selection = {sizeof selection, &strip, .region_count = 1};
        gpublur_filter filter =
            make_filter(number / 10 % 2 ? GPUBLUR_BOX : GPUBLUR_GAUSSIAN, 1.5 + roll(&d, 12), number % 5);
        filter.passes = filter.kind == GPUBLUR_BOX ? 1 + (uint32_t)roll(&d, 3) : 0;
        filter.selection = &selection;
        gpublur_image input = new_image(150, 150, 1 + number % 3, GPUBLUR_U8, 0);
        input.alpha = GPUBLUR_ALPHA_NONE;
        fill_with_noise(&input, &d);
        gpublur_image output = filtered(state, filter, &selection, &input);
        double *truth = true_result(&filter, &input);
        for (int i = 0, n = (int)input.channels; i < 150 * 150 * n; i++)
            if (fabs(get_sample(&output, i / n % 150, i / n / 150, i % n) - truth[i] * UINT8_MAX) > 1)
                fail_msg("case %d is wrong at sample %d", number, i);
        free(truth);
        free_image(&input);
        free_image(&output);
    }
}

static double painted_area(void **state, const gpublur_selection *selection) {
    gpublur_filter filter = make_filter(GPUBLUR_REDACT, 0, GPUBLUR_EDGE_CLAMP);
    filter.flags = GPUBLUR_USE_COLOR;
    filter.color[0] = 1;
    gpublur_image input = new_image(WIDTH, HEIGHT, 1, GPUBLUR_F32, 0);
    fill_image(&input, (double[]){0});
    gpublur_image output = filtered(state, filter, selection, &input);
    double area = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            area += get_sample(&output, x, y, 0);
    free_image(&input);
    free_image(&output);
    return area;
}

static void shapes_have_their_areas(void **state) {
    gpublur_selection selection = {sizeof selection, &BOX, .region_count = 1};
    assert_float_equal(painted_area(state, &selection), 30 * 20, 0);
    selection.flags = GPUBLUR_INVERT;
    assert_float_equal(painted_area(state, &selection), WIDTH * HEIGHT - 30 * 20, 0);
    selection.flags = GPUBLUR_ELLIPSES;
    assert_float_equal(painted_area(state, &selection), M_PI * 15 * 10, 6);
    selection.flags = 0;
    selection.feather = 4; /* a border that is half covered, and its rounded corners */
    assert_float_equal(painted_area(state, &selection), 30 * 20 + 100 * 2 + 12, 4);
    selection =
        (gpublur_selection){sizeof selection, &(gpublur_region){-3, 0.5, 4.2, 2, 0}, .region_count = 1};
    assert_float_equal(painted_area(state, &selection), 2 * 3, 0);
}

static void a_scale_multiplies_the_radius(void **state) {
    gpublur_region scaled = BOX;
    scaled.scale = 30;
    const gpublur_selection by_share = {sizeof by_share, &scaled, .region_count = 1},
                            plain = {sizeof plain, &BOX, .region_count = 1};
    gpublur_image input = noise(2),
                  first = filtered(state, make_filter(GPUBLUR_MEDIAN, 0.1, 0), &by_share, &input),
                  second = filtered(state, make_filter(GPUBLUR_MEDIAN, 3, 0), &plain, &input);
    assert_memory_equal(first.pixels, second.pixels, image_bytes(&input));
    free_image(&input);
    free_image(&first);
    free_image(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pixels_outside_are_unchanged),
                                       cmocka_unit_test(kept_pixels_do_not_bleed_into_a_mean),
                                       cmocka_unit_test(redact_uses_nothing_that_it_hides),
                                       cmocka_unit_test(in_place_gives_the_same),
                                       cmocka_unit_test(a_patch_needs_no_more_than_its_support),
                                       cmocka_unit_test(shapes_have_their_areas),
                                       cmocka_unit_test(a_scale_multiplies_the_radius)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
