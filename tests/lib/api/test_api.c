/* What gpublur.h promises about its arguments, and about growing. */
#include <math.h>
#include <string.h>

#include "lib/plan/planners.h"
#include "support/images.h"

typedef struct job {
    gpublur_context *context;
    gpublur_filter filter;
    gpublur_image input, output;
} job;

static int set_up(void **state) {
    job *j = allocate(sizeof *j);
    *j =
        (job){new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0), make_filter(GPUBLUR_GAUSSIAN, 3, GPUBLUR_EDGE_CLAMP),
              new_image(40, 30, 4, GPUBLUR_U16, 0), new_image(40, 30, 4, GPUBLUR_U16, 0)};
    *state = j;
    return 0;
}

static int tear_down(void **state) {
    job *j = *state;
    gpublur_destroy(j->context);
    free_image(&j->input);
    free_image(&j->output);
    free(j);
    return 0;
}

static void assert_refused(const job *j, const char *cause) {
    assert_int_equal(gpublur_apply(j->context, &j->filter, &j->input, &j->output), GPUBLUR_ERROR_INVALID);
    if (!strstr(gpublur_error(j->context), cause))
        fail_msg("\"%s\" does not mention \"%s\"", gpublur_error(j->context), cause);
}

#define ASSERT_REFUSED_WITH(change, cause)                                                                   \
    do {                                                                                                     \
        job j = *(job *)*state;                                                                              \
        change;                                                                                              \
        assert_refused(&j, cause);                                                                           \
    } while (0)

static void wrong_filters_are_refused(void **state) {
    ASSERT_REFUSED_WITH(j.filter.radius = NAN, "radius");
    ASSERT_REFUSED_WITH(j.filter.radius = -1, "radius");
    ASSERT_REFUSED_WITH((j.filter.radius_y = 10001, j.filter.flags = GPUBLUR_USE_RADIUS_Y), "radius");
    ASSERT_REFUSED_WITH(j.filter.kind = 99, "kind");
    ASSERT_REFUSED_WITH(j.filter.edge = -1, "edge");
    ASSERT_REFUSED_WITH(j.filter.passes = 2, "box");
    ASSERT_REFUSED_WITH(j.filter.flags = 1U << 30, "flags");
    ASSERT_REFUSED_WITH(j.filter.struct_size = 0, "struct_size");
    ASSERT_REFUSED_WITH((j.filter.kind = GPUBLUR_MEDIAN, j.filter.radius = 128), "127");
    ASSERT_REFUSED_WITH(j.filter.amount = 11, "amount");
    ASSERT_REFUSED_WITH(j.filter.angle = INFINITY, "angle");
    ASSERT_REFUSED_WITH(j.filter.color[2] = 255, "color");
    ASSERT_REFUSED_WITH(j.filter.kind = GPUBLUR_REDACT, "selection");
}

static void wrong_selections_are_refused(void **state) {
    gpublur_region region = {40, 0, 5, 5, 0};
    gpublur_selection selection = {sizeof selection, &region, .region_count = 1};
    ASSERT_REFUSED_WITH(j.filter.selection = &selection, "outside");
    ASSERT_REFUSED_WITH((j.filter.selection = &selection, region.x = NAN), "impossible");
    ASSERT_REFUSED_WITH((j.filter.selection = &selection, region.x = 0, region.scale = 1e9), "radius");
    ASSERT_REFUSED_WITH((j.filter.selection = &selection, region.scale = 1, selection.mask = &j.input),
                        "mask");
    ASSERT_REFUSED_WITH((j.filter.selection = &selection, selection.regions = NULL), "regions");
}

static void wrong_images_are_refused(void **state) {
    ASSERT_REFUSED_WITH(j.input.width = 0, "side");
    ASSERT_REFUSED_WITH(j.input.channels = 5, "channels");
    ASSERT_REFUSED_WITH(j.input.channels = 3, "alpha");
    ASSERT_REFUSED_WITH(j.input.max_value = 65536, "max_value");
    ASSERT_REFUSED_WITH(j.output.height = 29, "agree");
    ASSERT_REFUSED_WITH(j.output.stride = 10, "stride");
    ASSERT_REFUSED_WITH(j.output.stride += 1, "multiples");
    ASSERT_REFUSED_WITH(j.output.pixels = NULL, "NULL");
    ASSERT_REFUSED_WITH(j.output.pixels = j.input.pixels, "overlap");
    ASSERT_REFUSED_WITH(j.input.memory = j.output.memory = GPUBLUR_MEMORY_CUDA, "device memory");
}

static void a_success_clears_the_error(void **state) {
    const job *good = *state;
    ASSERT_REFUSED_WITH(j.filter.edge = 5, "edge");
    apply(good->context, &good->filter, &good->input, &good->output);
    assert_string_equal(gpublur_error(good->context), "");
}

static void one_half_of_an_image_can_be_filtered_into_the_other(void **state) {
    job j = *(job *)*state;
    j.input.width = 20;
    j.output = j.input;
    j.output.pixels = (char *)j.input.pixels + j.input.stride / 2;
    fill_image(&j.input, (double[]){1, 2, 3, 65535});
    apply(j.context, &j.filter, &j.input, &j.output);
    assert_int_equal(get_sample(&j.output, 19, 29, 2), 3);
    j.output.pixels = (char *)j.output.pixels - 2;
    assert_refused(&j, "overlap");
}

static void structs_from_a_later_header_work_unless_they_use_what_is_new(void **state) {
    const job *j = *state;
    struct {
        gpublur_filter known;
        double added;
    } later = {j->filter, 0};
    later.known.struct_size = sizeof later;
    assert_int_equal(gpublur_apply(j->context, &later.known, &j->input, &j->output), GPUBLUR_OK);
    later.added = 1;
    assert_int_equal(gpublur_apply(j->context, &later.known, &j->input, &j->output), GPUBLUR_ERROR_INVALID);
}

/* Programs that are already built depend on these. With no padding at the end, a new field is always new
 * bytes. */
static void the_structs_keep_their_layout(void **state) {
    assert_int_equal(offsetof(gpublur_options, disable), 32);
    assert_int_equal(offsetof(gpublur_image, memory), 48);
    assert_int_equal(offsetof(gpublur_filter, flags), 36);
    assert_int_equal(offsetof(gpublur_filter, amount), 40);
    assert_int_equal(offsetof(gpublur_filter, selection), 88);
    assert_int_equal(offsetof(gpublur_selection, flags), 44);
    assert_int_equal(sizeof(gpublur_region), 40);
    assert_int_equal(offsetof(gpublur_report, download_ms), 72);
    assert_int_equal(offsetof(gpublur_report, memory_bytes), 80);
}

static void the_report_says_where_the_rows_came_from(void **state) {
    const job *j = *state;
    gpublur_report report = GPUBLUR_REPORT_INIT;
    assert_int_equal(apply_as_stream(j->context, &j->filter, &j->input, &j->output, 7), GPUBLUR_OK);
    assert_int_equal(gpublur_get_report(j->context, &report), GPUBLUR_OK);
    assert_int_equal(report.cpu_rows, 30);
    assert_int_equal(report.gpu_rows, 0);
    assert_string_equal(report.gpu_name, "");
}

static gpublur_status open_tall_stream(int kind, int edge) {
    gpublur_options options = GPUBLUR_OPTIONS_INIT;
    options.threads = 2;
    options.max_memory = 64 << 20;
    gpublur_context *context;
    gpublur_stream *stream;
    assert_int_equal(gpublur_create(&options, &context), GPUBLUR_OK);
    const gpublur_filter filter = make_filter(kind, 512, edge);
    gpublur_image image = GPUBLUR_IMAGE_INIT;
    image.width = 4000;
    image.height = 10000000;
    image.channels = 3;
    const gpublur_status status = gpublur_stream_open(context, &filter, &image, &image, &stream);
    gpublur_stream_close(stream);
    gpublur_destroy(context);
    return status;
}

static void a_streams_memory_does_not_follow_the_height(void **state) {
    assert_int_equal(open_tall_stream(GPUBLUR_GAUSSIAN, GPUBLUR_EDGE_REFLECT), GPUBLUR_OK);
    assert_int_equal(open_tall_stream(GPUBLUR_BOX, GPUBLUR_EDGE_CLAMP), GPUBLUR_OK);
    assert_int_equal(open_tall_stream(GPUBLUR_BOX, GPUBLUR_EDGE_WRAP), GPUBLUR_ERROR_LIMIT);
}

typedef struct inheritance {
    const job *job;
    gpublur_image input, before, after;
} inheritance;

static bool repeats_the_job(void *argument) {
    const inheritance *i = argument;
    const gpublur_status status = gpublur_apply(i->job->context, &i->job->filter, &i->input, &i->after);
    gpublur_destroy(i->job->context);
    return status == GPUBLUR_OK && memcmp(i->before.pixels, i->after.pixels, image_bytes(&i->after)) == 0;
}

static void a_forked_child_can_use_and_destroy_a_context(void **state) {
#ifdef __SANITIZE_THREAD__
    skip(); /* it allows no threads after a fork */
#endif
    if (getenv("QEMU_SET_ENV"))
        skip(); /* it fails under QEMU's user-mode emulation, which scripts/test-aarch64 runs this in */
    inheritance i = {*state, .input = new_image(900, 700, 3, GPUBLUR_U8, 0)};
    i.before = new_image_like(&i.input);
    i.after = new_image_like(&i.input);
    dice d = dice_for(0);
    fill_with_noise(&i.input, &d);
    apply(i.job->context, &i.job->filter, &i.input, &i.before);
    assert_true(holds_after_fork(repeats_the_job, &i));
    free_image(&i.input);
    free_image(&i.before);
    free_image(&i.after);
}

static void record_progress(void *latest, double done) {
    assert_true(done >= *(double *)latest - 1e-9 && done <= 1);
    *(double *)latest = done;
}

static void progress_rises_to_one(void **state) {
    const job *j = *state;
    const gpublur_region regions[] = {{1, 1, 5, 5, 1}, {30, 20, 8, 8, 1}};
    const gpublur_selection selection = {
        .struct_size = sizeof selection, .regions = regions, .region_count = 2};
    for (int way = 0; way < 3; way++) {
        double latest = 0;
        gpublur_filter filter = make_filter(way == 2 ? GPUBLUR_BOX : GPUBLUR_LENS, 3, GPUBLUR_EDGE_CLAMP);
        filter.selection = way == 2 ? &selection : NULL;
        gpublur_set_progress(j->context, record_progress, &latest);
        assert_int_equal(way == 1 ? apply_as_stream(j->context, &filter, &j->input, &j->output, 4)
                                  : gpublur_apply(j->context, &filter, &j->input, &j->output),
                         GPUBLUR_OK);
        assert_true(latest > 0.999);
    }
    gpublur_set_progress(j->context, NULL, NULL);
}

static gpublur_status apply_within(const job *j, const gpublur_filter *filter, uint64_t limit) {
    const gpublur_options options = {
        .struct_size = sizeof options, .max_memory = limit, .backend = GPUBLUR_BACKEND_CPU, .threads = 2};
    gpublur_context *context;
    assert_int_equal(gpublur_create(&options, &context), GPUBLUR_OK);
    gpublur_apply(context, filter, &j->input, &j->output);
    gpublur_trim(context);
    const gpublur_status status = gpublur_apply(context, filter, &j->input, &j->output);
    gpublur_destroy(context);
    return status;
}

static void the_memory_needed_is_enough(void **state) {
    const job *j = *state;
    const gpublur_selection everything = {.struct_size = sizeof everything, .flags = GPUBLUR_INVERT};
    for (int i = 0; i < 2 * GPUBLUR_REDACT; i++) {
        gpublur_filter filter = make_filter(i / 2, 5, GPUBLUR_EDGE_CLAMP);
        filter.selection = i % 2 ? &everything : NULL;
        uint64_t needed = 0;
        assert_int_equal(gpublur_memory_needed(j->context, &filter, &j->input, &j->output, &needed),
                         GPUBLUR_OK);
        assert_int_equal(apply_within(j, &filter, needed), GPUBLUR_OK);
        assert_int_equal(apply_within(j, &filter, needed / 4), GPUBLUR_ERROR_LIMIT);
    }
}

static void a_plan_takes_no_more_stages_than_it_has_room_for(void **state) {
    gb_stage stages[3];
    gb_plan plan = {.stages = stages, .stage_room = COUNT(stages)};
    for (int i = 0; i < COUNT(stages); i++)
        assert_non_null(gb_plan_add_stage(&plan, GB_METHOD_COPY));
    assert_null(gb_plan_add_stage(&plan, GB_METHOD_COPY));
    assert_int_equal(plan.stage_count, COUNT(stages));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_filters_are_refused),
        cmocka_unit_test(wrong_selections_are_refused),
        cmocka_unit_test(wrong_images_are_refused),
        cmocka_unit_test(a_success_clears_the_error),
        cmocka_unit_test(a_forked_child_can_use_and_destroy_a_context),
        cmocka_unit_test(progress_rises_to_one),
        cmocka_unit_test(the_memory_needed_is_enough),
        cmocka_unit_test(a_plan_takes_no_more_stages_than_it_has_room_for),
        cmocka_unit_test(one_half_of_an_image_can_be_filtered_into_the_other),
        cmocka_unit_test(structs_from_a_later_header_work_unless_they_use_what_is_new),
        cmocka_unit_test(the_structs_keep_their_layout),
        cmocka_unit_test(the_report_says_where_the_rows_came_from),
        cmocka_unit_test(a_streams_memory_does_not_follow_the_height)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
