/* What the header promises of chains, sizes and radius maps. */
#include <math.h>
#include <string.h>

#include "support/reference.h"

static gpublur_context *context;

static void assert_refused(const gpublur_filter *filter, const char *cause) {
    gpublur_image input = new_image(40, 30, 3, GPUBLUR_U8, 0), output = new_image_like(&input);
    assert_int_equal(gpublur_apply(context, filter, &input, &output), GPUBLUR_ERROR_INVALID);
    if (!strstr(gpublur_error(context), cause))
        fail_msg("wanted '%s', got '%s'", cause, gpublur_error(context));
    free_image(&input);
    free_image(&output);
}

static void an_error_names_its_step(void **state) {
    gpublur_filter second = make_filter(GPUBLUR_MATRIX, 0, 0), first = make_filter(GPUBLUR_GAUSSIAN, 2, 0);
    first.next = &second;
    assert_refused(&first, "step 2 (matrix): a matrix needs weights");
    second = (gpublur_filter){sizeof second, .kind = GPUBLUR_RESIZE, .scale = 1e6};
    assert_refused(&first, "step 2 (resize): the new size would be 40000000x30000000");
    second.scale = 0.5;
    assert_refused(&first, "the output is 40x30, but the filter makes 20x15");
    second = (gpublur_filter){sizeof second, 4, .kind = GPUBLUR_MEDIAN, .flags = GPUBLUR_RELATIVE_RADIUS};
    assert_refused(&first, "step 2 (median): the radius comes to 160");
    second = (gpublur_filter){sizeof second, 4, .flags = GPUBLUR_EXPAND};
    assert_refused(&first, "needs an image with alpha");
    first.next = &first;
    assert_refused(&first, "16 steps at most");
}

static void assert_size(gpublur_filter filter, uint32_t width, uint32_t height) {
    uint32_t sides[] = {400, 300};
    filter.struct_size = sizeof filter;
    assert_int_equal(gpublur_output_size(context, &filter, &sides[0], &sides[1]), GPUBLUR_OK);
    assert_int_equal(sides[0], width);
    assert_int_equal(sides[1], height);
}

static void sizes_follow_from_the_settings(void **state) {
    assert_size((gpublur_filter){.kind = GPUBLUR_RESIZE, .width = 100, .height = 100}, 100, 75);
    assert_size((gpublur_filter){.kind = GPUBLUR_RESIZE, .width = 100, .height = 100, .fit = GPUBLUR_COVER},
                100, 100);
    assert_size((gpublur_filter){.kind = GPUBLUR_RESIZE, .height = 50}, 67, 50);
    assert_size((gpublur_filter){.kind = GPUBLUR_RESIZE, .scale = 1e-9}, 1, 1);
    assert_size((gpublur_filter){.kind = GPUBLUR_BACKDROP, .width = 90, .height = 160}, 90, 160);
    assert_size((gpublur_filter){.kind = GPUBLUR_SHADOW,
                                 .radius = 0.01,
                                 .offset_y = -5,
                                 .flags = GPUBLUR_EXPAND | GPUBLUR_RELATIVE_RADIUS},
                424, 334);
}

/* Sixteen steps, of which the first would clip and the others would each round. */
static void samples_are_rounded_and_clipped_once(void **state) {
    gpublur_image input = new_image(50, 40, 3, GPUBLUR_U8, 0), output = new_image_like(&input);
    dice d = dice_for(0);
    fill_with_noise(&input, &d);
    gpublur_filter steps[GPUBLUR_MAX_STEPS];
    for (int i = 0; i < COUNT(steps); i++)
        steps[i] = (gpublur_filter){sizeof *steps, .kind = GPUBLUR_TONE,
                                    .next = i + 1 < COUNT(steps) ? &steps[i + 1] : NULL,
                                    .brightness_change = (i < 4 || i >= 12 ? 3 : 1 / 3.0) - 1};
    apply(context, steps, &input, &output);
    assert_memory_equal(input.pixels, output.pixels, image_bytes(&input));
    free_image(&input);
    free_image(&output);
}

static uint64_t stream_bytes(const gpublur_filter *filter, uint32_t height) {
    const gpublur_image input = {sizeof input, .width = 2000, .height = height, .channels = 3};
    gpublur_image output = input;
    gpublur_stream *stream;
    gpublur_report report = GPUBLUR_REPORT_INIT;
    assert_int_equal(gpublur_output_size(context, filter, &output.width, &output.height), GPUBLUR_OK);
    assert_int_equal(gpublur_stream_open(context, filter, &input, &output, &stream), GPUBLUR_OK);
    gpublur_get_report(context, &report);
    gpublur_stream_close(stream);
    return report.memory_bytes;
}

static void a_tall_image_needs_no_more_memory(void **state) {
    const gpublur_filter third = make_filter(GPUBLUR_DILATE, 5, 0),
                         second = {sizeof second, 20, .kind = GPUBLUR_GLOW, .next = &third},
                         first = {sizeof first, .kind = GPUBLUR_RESIZE, .scale = 0.7, .next = &second};
    assert_in_range(stream_bytes(&first, 200000), 1, stream_bytes(&first, 2000) * 11 / 10);
}

/* Hard edges between random greys, under a map that runs through every sigma. */
static void a_radius_map_is_within_two_levels(void **state) {
    static const double radii[] = {0.3, 1, 3, 9, 20};
    gpublur_image input = new_image(96, 30, 1, GPUBLUR_U8, 0), output = new_image_like(&input),
                  map = new_image(96, 30, 1, GPUBLUR_U16, 0);
    for (int i = 0; i < 96 * 30; i++) {
        dice d = dice_for(i % 96 / 7 + i / 96 / 9 * 100);
        set_sample(&input, i % 96, i / 96, 0, 30 + roll(&d, 200));
        set_sample(&map, i % 96, i / 96, 0, i % 96 < 4 ? 0 : i * 7919 % 65536);
    }
    for (int i = 0; i < COUNT(radii); i++) {
        gpublur_filter filter = make_filter(GPUBLUR_GAUSSIAN, radii[i], i);
        filter.radius_map = &map;
        apply(context, &filter, &input, &output);
        double *truth = true_result(&filter, &input), worst = 0;
        for (int k = 0; k < 96 * 30; k++)
            worst = fmax(worst, fabs(get_sample(&output, k % 96, k / 96, 0) - 255 * truth[k]) *
                                    (k % 96 < 4 ? 1e6 : 1));
        if (!(worst < 2))
            fail_msg("radius %g: off by %.2f levels", radii[i], worst);
        free(truth);
    }
    free_image(&input);
    free_image(&output);
    free_image(&map);
}

static void the_output_cannot_be_a_map_or_a_mask(void **state) {
    gpublur_image input = new_image(9, 7, 1, GPUBLUR_U8, 0), output = new_image_like(&input);
    const gpublur_selection selection = {sizeof selection, .mask = &output};
    gpublur_filter mapped = make_filter(GPUBLUR_GAUSSIAN, 2, GPUBLUR_EDGE_CLAMP), masked = mapped;
    mapped.radius_map = &output;
    masked.selection = &selection;
    assert_int_equal(gpublur_apply(context, &mapped, &input, &output), GPUBLUR_ERROR_INVALID);
    assert_int_equal(gpublur_apply(context, &masked, &input, &output), GPUBLUR_ERROR_INVALID);
    assert_non_null(strstr(gpublur_error(context), "overlaps a mask"));
    free_image(&input);
    free_image(&output);
}

/* Turning the panorama by half turns the result. */
static void a_region_continues_across_the_seam(void **state) {
    gpublur_image input = new_image(200, 90, 1, GPUBLUR_U8, 0), turned = new_image_like(&input),
                  results[] = {new_image_like(&input), new_image_like(&input)};
    dice d = dice_for(1);
    fill_with_noise(&input, &d);
    for (int i = 0; i < 200 * 90; i++)
        set_sample(&turned, (i + 100) % 200, i / 200, 0, get_sample(&input, i % 200, i / 200, 0));
    for (int i = 0; i < 2; i++) {
        const gpublur_region region = {180 - 100 * i, 5, 45, 20, 1};
        const gpublur_point corners[] = {{170 - 100 * i, 60}, {230 - 100 * i, 65}, {190 - 100 * i, 85}};
        const gpublur_polygon triangle = {corners, 3, .scale = 1};
        const gpublur_selection selection = {
            sizeof selection,      &region,           1, .feather = 3, .flags = GPUBLUR_PANORAMA,
            .polygons = &triangle, .polygon_count = 1};
        const gpublur_filter filter = {sizeof filter, 3, .edge = GPUBLUR_EDGE_WRAP,
                                       .flags = GPUBLUR_USE_EDGE_Y, .selection = &selection};
        apply(context, &filter, i ? &turned : &input, &results[i]);
    }
    for (int i = 0; i < 200 * 90; i++)
        assert_true(fabs(get_sample(&results[0], i % 200, i / 200, 0) -
                         get_sample(&results[1], (i + 100) % 200, i / 200, 0)) <= 1);
    free_image(&input);
    free_image(&turned);
    free_image(&results[0]);
    free_image(&results[1]);
}

int main(void) {
    context = new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0);
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_error_names_its_step),
                                       cmocka_unit_test(sizes_follow_from_the_settings),
                                       cmocka_unit_test(samples_are_rounded_and_clipped_once),
                                       cmocka_unit_test(a_tall_image_needs_no_more_memory),
                                       cmocka_unit_test(a_radius_map_is_within_two_levels),
                                       cmocka_unit_test(the_output_cannot_be_a_map_or_a_mask),
                                       cmocka_unit_test(a_region_continues_across_the_seam)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gpublur_destroy(context);
    return failures;
}
