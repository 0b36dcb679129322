/* Polygons against a reference that clips each edge to each pixel, and joined patches against a plain search.
 */
#include <math.h>

#include "lib/selection/patch.h"
#include "support/cases.h"

enum {
    WIDTH = 1100, /* more than a row is filled in at a time */
    HEIGHT = 12,
    MOST_POINTS = 9
};

/* Narrows the stretch of an edge, from 0 to 1, to where one coordinate lies strictly between two others. */
static void clip(double stretch[2], double from, double to, double low, double high) {
    if (from == to) {
        stretch[1] = from > low && from < high ? stretch[1] : -1;
        return;
    }
    const double a = (low - from) / (to - from), b = (high - from) / (to - from);
    stretch[0] = fmax(stretch[0], fmin(a, b));
    stretch[1] = fmin(stretch[1], fmax(a, b));
}

static bool touches(const gpublur_polygon *polygon, int x, int y) {
    double turned = 0;
    for (size_t i = 0; i < polygon->count; i++) {
        const gpublur_point a = polygon->points[i], b = polygon->points[(i + 1) % polygon->count];
        double stretch[2] = {0, 1};
        clip(stretch, a.x, b.x, x - polygon->pad_x, x + 1 + polygon->pad_x);
        clip(stretch, a.y, b.y, y - polygon->pad_y, y + 1 + polygon->pad_y);
        if (stretch[1] - stretch[0] > 1e-9)
            return true;
        turned +=
            remainder(atan2(b.y - y - 0.5, b.x - x - 0.5) - atan2(a.y - y - 0.5, a.x - x - 0.5), 2 * M_PI);
    }
    return fabs(turned) > M_PI;
}

static gpublur_image painted(gpublur_context *context, const gpublur_polygon *polygon, double feather) {
    const gpublur_selection selection = {sizeof selection, .feather = feather, .polygons = polygon,
                                         .polygon_count = 1};
    gpublur_filter filter = make_filter(GPUBLUR_REDACT, 0, GPUBLUR_EDGE_CLAMP);
    filter.flags = GPUBLUR_USE_COLOR;
    filter.color[0] = 1;
    filter.selection = &selection;
    gpublur_image input = new_image(WIDTH, HEIGHT, 1, GPUBLUR_F32, 0);
    const gpublur_image output = new_image_like(&input);
    fill_image(&input, (double[]){0});
    apply(context, &filter, &input, &output);
    free_image(&input);
    return output;
}

static void a_polygon_takes_the_pixels_that_it_touches(void **state) {
    gpublur_context *context = new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0);
    for (int number = 0; number < 60; number++) {
        dice d = dice_for(number);
        const int steps = number % 2 ? 1 : 4, span = number % 3 ? 20 : WIDTH + 50;
        gpublur_point points[MOST_POINTS] = {{5.5, 5.5}, {7, 7}};
        const gpublur_polygon polygon = {points, 3 + (size_t)roll(&d, MOST_POINTS - 2), roll(&d, 3) * 0.75,
                                         roll(&d, 2), 0};
        for (size_t i = 2; i < polygon.count; i++)
            points[i] = (gpublur_point){(double)roll(&d, span * steps) / steps - 3,
                                        (double)roll(&d, 18 * steps) / steps - 3};
        gpublur_image hard = painted(context, &polygon, 0), soft = painted(context, &polygon, 3);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const int x = i % WIDTH, y = i / WIDTH;
            if (get_sample(&hard, x, y, 0) != touches(&polygon, x, y) ||
                get_sample(&soft, x, y, 0) < get_sample(&hard, x, y, 0))
                fail_msg("case %d is wrong at %d,%d", number, x, y);
        }
        free_image(&hard);
        free_image(&soft);
    }
    gpublur_destroy(context);
}

/* Beside a straight side, the feather is a box's. */
static void parts_add_up_whichever_way_they_wind(void **state) {
    gpublur_context *context = new_context(GPUBLUR_BACKEND_CPU, 1, 0, 0);
    const gpublur_point points[] = {{4, 0}, {8, 0},  {8, 12},  {4, 12}, {NAN, 0},
                                    {6, 0}, {6, 12}, {10, 12}, {10, 0}};
    gpublur_image image = painted(context, &(gpublur_polygon){points, .count = COUNT(points)}, 1);
    for (int x = 0; x < 14; x++)
        assert_float_equal(get_sample(&image, x, 6, 0),
                           x >= 4 && x < 10    ? 1
                           : x == 3 || x == 10 ? 0.5
                                               : 0,
                           1e-6);
    free_image(&image);
    gpublur_destroy(context);
}

static bool meet(gb_rectangle a, gb_rectangle b) {
    return a.columns.first <= b.columns.end && b.columns.first <= a.columns.end &&
           a.rows.first <= b.rows.end && b.rows.first <= a.rows.end;
}

static int join_plainly(gb_patch *patches, int count) {
    for (int i = 0; i < count * count; i++) {
        gb_rectangle *a = &patches[i / count].area, b = patches[i % count].area;
        if (i / count >= i % count || !meet(*a, b))
            continue;
        *a =
            (gb_rectangle){{gb_min(a->columns.first, b.columns.first), gb_max(a->columns.end, b.columns.end)},
                           {gb_min(a->rows.first, b.rows.first), gb_max(a->rows.end, b.rows.end)}};
        patches[i % count] = patches[count - 1];
        count--;
        i = -1;
    }
    return count;
}

static void patches_are_joined_until_none_meet(void **state) {
    for (int number = 0; number < 300; number++) {
        dice d = dice_for(number);
        gb_patch ours[40], plain[COUNT(ours)];
        for (size_t i = 0; i < COUNT(ours); i++) {
            const int x = roll(&d, 200), y = roll(&d, 200);
            ours[i] = plain[i] = (gb_patch){{{x, x + 1 + roll(&d, 25)}, {y, y + 1 + roll(&d, 25)}}, 1};
        }
        const int count = gb_join_patches(ours, COUNT(ours));
        assert_int_equal(count, join_plainly(plain, COUNT(plain)));
        double difference = 0;
        for (int i = 0; i < count; i++)
            difference += gb_pixels_in(ours[i].area) - gb_pixels_in(plain[i].area);
        assert_float_equal(difference, 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_polygon_takes_the_pixels_that_it_touches),
                                       cmocka_unit_test(parts_add_up_whichever_way_they_wind),
                                       cmocka_unit_test(patches_are_joined_until_none_meet)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
