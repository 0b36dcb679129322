/* What regions and masks promise exactly. test_accuracy.c has their formula. */
#include <math.h>
#include <string.h>

#include "support/cases.h"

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
                                       cmocka_unit_test(shapes_have_their_areas),
                                       cmocka_unit_test(a_scale_multiplies_the_radius)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
