/* What the contract promises exactly, beyond the bound on the error. */
#include <math.h>
#include <string.h>

#include "support/cases.h"

static const double RADII[] = {0.4, 1, 3, 5.7, 8, 8.5, 13, 30, 100, 700, 10000};

static int set_up(void **state) {
    *state = new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0);
    return 0;
}

static int tear_down(void **state) {
    gpublur_destroy(*state);
    return 0;
}

static gpublur_filter random_filter(dice *d) {
    gpublur_filter filter = make_filter(roll(d, 2), 0, GPUBLUR_EDGE_CLAMP);
    filter.radius = PICK(d, RADII);
    filter.edge = roll(d, GPUBLUR_EDGE_ZERO);
    filter.passes = filter.kind == GPUBLUR_BOX && roll(d, 3) == 0 ? GPUBLUR_MAX_PASSES : 1;
    filter.flags = roll(d, 3) ? 0 : GPUBLUR_LINEAR;
    filter.flags |= roll(d, 5) ? 0 : GPUBLUR_DITHER;
    return filter;
}

/* One time in three, any of the other filters that average or choose. */
static gpublur_filter any_smoothing_filter(dice *d) {
    static const int others[] = {GPUBLUR_UNSHARP, GPUBLUR_MEDIAN, GPUBLUR_BILATERAL,
                                 GPUBLUR_MOTION,  GPUBLUR_LENS,   GPUBLUR_PIXELATE};
    gpublur_filter filter = random_filter(d);
    if (roll(d, 3) > 0)
        return filter;
    filter.kind = PICK(d, others);
    filter.radius = fmin(fmax(filter.radius, 1), filter.kind == GPUBLUR_BILATERAL ? 3 : 30);
    filter.passes = 1;
    filter.amount = 1 + roll(d, 10);
    filter.angle = roll(d, 360);
    return filter;
}

static void assert_unchanged(gpublur_context *context, const gpublur_filter *filter,
                             const gpublur_image *input) {
    gpublur_image output = new_image_like(input);
    apply(context, filter, input, &output);
    if (memcmp(input->pixels, output.pixels, image_bytes(input)) != 0)
        fail_msg("%ux%ux%u of type %d changed: kind %d, radius %g, %u passes, edge %d, flags %u",
                 input->width, input->height, input->channels, input->type, filter->kind, filter->radius,
                 filter->passes, filter->edge, filter->flags);
    free_image(&output);
}

static void flat_images_stay_flat(void **state) {
    for (int number = 0; number < case_count(1500); number++) {
        dice d = dice_for(number);
        gpublur_filter filter = any_smoothing_filter(&d);
        const gpublur_selection corner = {sizeof corner, &(gpublur_region){0, 0, 20, 9, 1}, 1,
                                          .feather = 3.5};
        filter.selection = roll(&d, 4) ? NULL : &corner;
        const int width = 1 + roll(&d, 90), height = 1 + roll(&d, 40), channels = 1 + roll(&d, 4);
        gpublur_image image = new_image(width, height, channels, roll(&d, 3), 0);
        double pixel[4];
        for (int c = 0; c < 4; c++)
            pixel[c] = image.type == GPUBLUR_F32 ? roll_fraction(&d) * 100
                       : roll(&d, 4)             ? 1 + roll(&d, (int)full_scale(&image))
                                                 : 1;
        /* A float colour that is multiplied by alpha and divided again can move by its last bit. */
        if (image.type == GPUBLUR_F32 && image.alpha)
            pixel[channels - 1] = roll(&d, 2) ? 1 : 0.25;
        fill_image(&image, pixel);
        assert_unchanged(*state, &filter, &image);
        free_image(&image);
    }
}

static void every_level_survives_linear_light(void **state) {
    gpublur_filter filter = make_filter(GPUBLUR_GAUSSIAN, 0, GPUBLUR_EDGE_CLAMP);
    filter.radius_y = 2;
    filter.flags = GPUBLUR_LINEAR | GPUBLUR_USE_RADIUS_Y;
    for (int type = GPUBLUR_U8; type <= GPUBLUR_U16; type++) {
        gpublur_image ramp = new_image(1 << (8 << type), 1, 1, type, 0);
        for (int x = 0; x < (int)ramp.width; x++)
            set_sample(&ramp, x, 0, 0, x);
        assert_unchanged(*state, &filter, &ramp);
        free_image(&ramp);
    }
}

static void radius_zero_changes_nothing(void **state) {
    for (int number = 0; number < 40; number++) {
        test_case t = (number % 2 ? random_case : random_filter_case)(number, 60);
        const int kind = t.filter.kind;
        const bool acts_anyway = kind == GPUBLUR_SOBEL ||
                                 (kind >= GPUBLUR_RESIZE && kind != GPUBLUR_ERODE && kind != GPUBLUR_DILATE);
        t.filter.kind = acts_anyway ? GPUBLUR_MEDIAN : kind;
        t.filter.radius = t.filter.radius_y = 0;
        assert_unchanged(*state, &t.filter, &t.input);
        free_case(&t);
    }
}

static void red_beside_transparency_stays_red(void **state) {
    for (int number = 0; number < case_count(300); number++) {
        dice d = dice_for(number);
        gpublur_filter filter = any_smoothing_filter(&d);
        filter.edge = roll(&d, 5);
        gpublur_image input = new_image(150, 20, 4, roll(&d, 3), 0), output = new_image_like(&input);
        const double full = full_scale(&input);
        fill_image(&input, (double[]){0, full, full, 0});
        for (int i = 0, width = 1 + roll(&d, 60); i < width * 20 * 4; i++)
            set_sample(&input, i / 4 % width, i / 4 / width, i % 4, i % 4 == 0 || i % 4 == 3 ? full : 0);
        apply(*state, &filter, &input, &output);
        for (int i = 0; i < 150 * 20 * 3; i++) {
            const int x = i / 3 % 150, y = i / 3 / 150;
            const double expected = i % 3 == 0 && get_sample(&output, x, y, 3) != 0 ? full : 0;
            if (get_sample(&output, x, y, i % 3) != expected)
                fail_msg("case %d: channel %d at %d,%d is %g", number, i % 3, x, y,
                         get_sample(&output, x, y, i % 3));
        }
        free_image(&input);
        free_image(&output);
    }
}

static void a_nan_spoils_only_its_reach(void **state) {
    static const double radii[] = {1, 2.5, 6, 9.5, 12, 20};
    enum {
        SIDE = 300,
        MIDDLE = 150
    };
    gpublur_image input = new_image(SIDE, SIDE, 1, GPUBLUR_F32, 0), output = new_image_like(&input);
    fill_image(&input, (double[]){-1e30});
    for (int i = 0; i < 4 * COUNT(radii); i++) {
        const gpublur_filter filter = make_filter(i % 2, radii[i / 4], GPUBLUR_EDGE_REFLECT);
        const int reach = (int)ceil(filter.kind == GPUBLUR_BOX ? filter.radius : 6 * filter.radius);
        set_sample(&input, MIDDLE, MIDDLE, 0, i / 2 % 2 ? NAN : INFINITY);
        apply(*state, &filter, &input, &output);
        assert_false(isfinite(get_sample(&output, MIDDLE + 1, MIDDLE - 1, 0)));
        for (int k = 0; k < SIDE * SIDE; k++)
            if (abs(k % SIDE - MIDDLE) > reach || abs(k / SIDE - MIDDLE) > reach)
                assert_true(get_sample(&output, k % SIDE, k / SIDE, 0) == -1e30F);
    }
    free_image(&input);
    free_image(&output);
}

static void extreme_shapes_work(void **state) {
    static const int shapes[][2] = {{1, 1}, {3, 600000}, {600000, 3}};
    for (int i = 0; i < COUNT(shapes); i++) {
        gpublur_image image = new_image(shapes[i][0], shapes[i][1], 1, GPUBLUR_U8, 0);
        fill_image(&image, (double[]){201});
        for (int edge = GPUBLUR_EDGE_CLAMP; edge < GPUBLUR_EDGE_ZERO; edge++) {
            const gpublur_filter filter = make_filter(edge % 2, edge < 2 ? 1000 : 10000, edge);
            assert_unchanged(*state, &filter, &image);
        }
        free_image(&image);
    }
}

static void the_widest_windows_work_on_thin_images(void **state) {
    static const struct {
        int kind, radius;
    } widest[] = {{GPUBLUR_UNSHARP, 10000}, {GPUBLUR_MEDIAN, 127}, {GPUBLUR_BILATERAL, 32},
                  {GPUBLUR_MOTION, 1000},   {GPUBLUR_LENS, 500},   {GPUBLUR_PIXELATE, 10000}};
    static const int shapes[][2] = {{1, 1}, {3, 300}, {300, 3}};
    for (int i = 0; i < COUNT(widest) * COUNT(shapes); i++) {
        gpublur_image image = new_image(shapes[i % 3][0], shapes[i % 3][1], 1, i % 2, 0);
        const int row = i / COUNT(shapes);
        gpublur_filter filter = make_filter(widest[row].kind, widest[row].radius, i % GPUBLUR_EDGE_ZERO);
        filter.angle = 30;
        fill_image(&image, (double[]){201});
        assert_unchanged(*state, &filter, &image);
        free_image(&image);
    }
}

/* Over one period of the pattern, a level between two others keeps its mean. */
static void dither_keeps_the_mean(void **state) {
    gpublur_filter filter = make_filter(GPUBLUR_GAUSSIAN, 0, GPUBLUR_EDGE_CLAMP);
    filter.flags = GPUBLUR_DITHER;
    gpublur_image input = new_image(16, 16, 1, GPUBLUR_U16, 0), output = new_image(16, 16, 1, GPUBLUR_U8, 0);
    for (int sample = 0; sample <= UINT16_MAX; sample += 85) {
        fill_image(&input, (double[]){sample});
        apply(*state, &filter, &input, &output);
        double mean = 0;
        for (int i = 0; i < 256; i++)
            mean += get_sample(&output, i % 16, i / 16, 0) / 256;
        assert_true(fabs(mean - sample / 257.0) < 1.0 / 256);
    }
    free_image(&input);
    free_image(&output);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(flat_images_stay_flat),
                                       cmocka_unit_test(every_level_survives_linear_light),
                                       cmocka_unit_test(radius_zero_changes_nothing),
                                       cmocka_unit_test(red_beside_transparency_stays_red),
                                       cmocka_unit_test(a_nan_spoils_only_its_reach),
                                       cmocka_unit_test(extreme_shapes_work),
                                       cmocka_unit_test(the_widest_windows_work_on_thin_images),
                                       cmocka_unit_test(dither_keeps_the_mean)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
