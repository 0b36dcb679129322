/* The differential harness: every way of running a job must give the bytes that plain C gives.
 *
 * usage: test_same_bytes BACKEND CASES LONGEST_SIDE */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/backends/cuda/device.h"
#include "support/cases.h"

typedef enum route {
    WHOLE,
    STREAM,
    DEVICE_MEMORY
} route;

typedef struct way {
    const char *name;
    route route;
    int threads;
    uint64_t disable;
    int band_rows;
} way;

static const way CPU_WAYS[] = {
    {"AVX2", WHOLE, 1, GPUBLUR_DISABLE_AVX512, 0},
    {"the widest vectors on 7 threads", WHOLE, 7, 0, 0},
    {"a stream", STREAM, 5, 0, 0},
    {"bands of 1", STREAM, 1, GPUBLUR_DISABLE_AVX512, 1},
    {"bands of 13", STREAM, 3, 0, 13},
};

static const way CUDA_WAYS[] = {
    {"device memory", DEVICE_MEMORY, 1, 0, 0},
    {"no tensor cores", WHOLE, 1, GPUBLUR_DISABLE_TENSOR, 0},
    {"the general kernels", DEVICE_MEMORY, 1, GPUBLUR_DISABLE_TUNED_GPU, 0},
    {"bands of 37", STREAM, 1, 0, 37},
    {"a stream", STREAM, 1, 0, 0},
};

static const way OPENCL_WAYS[] = {
    {"the whole image", WHOLE, 1, 0, 0},
    {"bands of 37", STREAM, 1, 0, 37},
};

enum {
    MOST_WAYS = COUNT(CPU_WAYS)
};

static struct {
    int backend, cases, longest_side, way_count;
    const way *ways;
    gpublur_context *plain, *contexts[MOST_WAYS];
    gb_device device;
    gb_error error;
} run;

static void copy_bytes(const void *to, const void *from, size_t size) {
    assert_int_equal(run.device.cu.cuMemcpyAsync((uintptr_t)to, (uintptr_t)from, size, NULL), GB_CU_SUCCESS);
    assert_int_equal(run.device.cu.cuStreamSynchronize(NULL), GB_CU_SUCCESS);
}

/* With the strides as they are, and `offset` samples into the allocation. */
static gpublur_image on_device(const gpublur_image *image, gb_device_buffer *buffer, size_t offset) {
    offset <<= image->type;
    assert_true(gb_gpu_reserve(&run.device.gpu, buffer, (offset + image_bytes(image) + 3) / 4 * 4));
    gpublur_image copy = *image;
    copy.pixels = buffer->data + offset;
    copy.memory = GPUBLUR_MEMORY_CUDA;
    copy_bytes(copy.pixels, image->pixels, image_bytes(image));
    return copy;
}

static void apply_in_device_memory(gpublur_context *context, const test_case *t,
                                   const gpublur_image *output) {
    gb_device_buffer buffers[2] = {{0}};
    assert_true(gb_device_enter(&run.device, &run.error));
    const gpublur_image from = on_device(&t->input, &buffers[0], t->input.height % 4 == 1);
    const gpublur_image to = on_device(output, &buffers[1], t->input.height % 4 == 2);
    gb_device_buffer map_buffers[GPUBLUR_MAX_STEPS] = {{0}};
    gpublur_filter steps[GPUBLUR_MAX_STEPS];
    gpublur_image maps[GPUBLUR_MAX_STEPS];
    gpublur_selection selection;
    int count = 0;
    for (const gpublur_filter *step = &t->filter; step; step = step->next, count++) {
        steps[count] = *step;
        steps[count].next = step->next ? &steps[count + 1] : NULL;
        steps[count].radius_map = step->radius_map ? &maps[count] : NULL;
        if (step->radius_map || step->selection)
            maps[count] =
                on_device(step->selection ? step->selection->mask : step->radius_map, &map_buffers[count], 0);
        if (step->selection) {
            selection = *step->selection;
            selection.mask = &maps[count];
            steps[count].selection = &selection;
        }
    }
    apply(context, steps, &from, &to);
    while (count > 0)
        gb_gpu_free(&run.device.gpu, &map_buffers[--count]);
    copy_bytes(output->pixels, to.pixels, image_bytes(output));
    gb_gpu_free(&run.device.gpu, &buffers[0]);
    gb_gpu_free(&run.device.gpu, &buffers[1]);
    gb_device_leave(&run.device);
}

/* Floats are promised the same accuracy, not the same bits. Padding must be untouched either way. */
static ptrdiff_t first_difference(const gpublur_image *a, const gpublur_image *b) {
    const size_t step = (size_t)1 << a->type;
    for (size_t at = 0; at < image_bytes(a); at += step) {
        const void *x = (const char *)a->pixels + at, *y = (const char *)b->pixels + at;
        if (memcmp(x, y, step) == 0)
            continue;
        if (a->type != GPUBLUR_F32)
            return (ptrdiff_t)at;
        const float p = *(const float *)x, q = *(const float *)y;
        if (isfinite(p) != isfinite(q) || (isfinite(p) && fabsf(p - q) > 1e-6F))
            return (ptrdiff_t)at;
    }
    return -1;
}

static bool has_mask_for_device(const test_case *t) {
    const gpublur_filter *f = &t->filter;
    return f->selection && f->selection->mask && !f->next && f->kind != GPUBLUR_REDACT &&
           !(f->flags & GPUBLUR_DITHER) && t->input.type == t->output.type &&
           full_scale(&t->input) == full_scale(&t->output);
}

static void check_every_way(const test_case *t) {
    apply(run.plain, &t->filter, &t->input, &t->output);
    for (int i = 0; i < run.way_count; i++) {
        gpublur_image output = new_image_like(&t->output);
        if (run.ways[i].route == DEVICE_MEMORY && (!t->selected || has_mask_for_device(t)))
            apply_in_device_memory(run.contexts[i], t, &output);
        else if (run.ways[i].route == WHOLE || t->selected)
            apply(run.contexts[i], &t->filter, &t->input, &output);
        else if (apply_as_stream(run.contexts[i], &t->filter, &t->input, &output,
                                 1 + (int)t->input.width % 90))
            fail_msg("%s, with %s: %s", t->description, run.ways[i].name, gpublur_error(run.contexts[i]));
        const ptrdiff_t at = first_difference(&t->output, &output), stride = (ptrdiff_t)output.stride;
        if (at >= 0)
            fail_msg("%s, with %s: differs in row %td, sample %td", t->description, run.ways[i].name,
                     at / stride, at % stride >> output.type);
        free_image(&output);
    }
}

static void spoil_a_sample(const gpublur_image *image, int number) {
    dice d = dice_for(number);
    const int x = roll(&d, (int)image->width), y = roll(&d, (int)image->height);
    set_sample(image, x, y, roll(&d, (int)image->channels), number % 2 ? NAN : INFINITY);
}

static void check_cases(case_maker *make, int count, int longest) {
    for (int number = 0; number < case_count(count); number++) {
        /* Mostly small, and now and then large enough for several tiles, strips and bands. */
        test_case t = make(number, number % 8 == 0 ? longest : longest / 5);
        if (t.input.type == GPUBLUR_F32 && number % 3 == 0 && !t.filter.next)
            spoil_a_sample(&t.input, number);
        check_every_way(&t);
        free_case(&t);
    }
}

static void blurs_give_the_same_bytes(void **state) {
    check_cases(random_case, run.cases, run.longest_side);
}

/* On few threads the CPU joins the tiles of so large an image, and on many, or in thin bands, it does not. */
static void large_images_give_the_same_bytes(void **state) {
    if (run.backend != GPUBLUR_BACKEND_CPU)
        skip();
    const gpublur_filter filters[] = {make_filter(GPUBLUR_GAUSSIAN, 1, GPUBLUR_EDGE_CLAMP),
                                      make_filter(GPUBLUR_GAUSSIAN, 7, GPUBLUR_EDGE_MIRROR),
                                      make_filter(GPUBLUR_BOX, 2, GPUBLUR_EDGE_WRAP),
                                      make_filter(GPUBLUR_BOX, 11, GPUBLUR_EDGE_ZERO)};
    for (int number = 0; number < 2 * (int)COUNT(filters); number++) {
        dice d = dice_for(number);
        const int channels = 1 + number % 4, type = number % 2 ? GPUBLUR_U8 : GPUBLUR_U16;
        test_case t = {.filter = filters[number / 2],
                       .input = new_image(9001 / channels, 290, channels, type, 0)};
        t.output = new_image_like(&t.input);
        fill_with_noise(&t.input, &d);
        snprintf(t.description, sizeof t.description, "large case %d", number);
        check_every_way(&t);
        free_case(&t);
    }
}

/* Many tiles then start their windows from shared sums of rows, which must not hide a NaN. */
static void tall_windows_give_the_same_bytes(void **state) {
    for (int number = 0; number < gb_min(12, run.cases / 8); number++) {
        dice d = dice_for(number);
        test_case t = {.filter = make_filter(GPUBLUR_BOX, 150 + 17 * number, number % 5),
                       .input = new_image(200, 900, 1 + number % 4, number % 3, 0)};
        t.filter.flags |= number % 2 ? GPUBLUR_INDEPENDENT_ALPHA : 0;
        t.output = new_image_like(&t.input);
        fill_with_noise(&t.input, &d);
        if (t.input.type == GPUBLUR_F32)
            spoil_a_sample(&t.input, number);
        snprintf(t.description, sizeof t.description, "tall case %d", number);
        check_every_way(&t);
        free_case(&t);
    }
}

static void the_other_filters_give_the_same_bytes(void **state) {
    check_cases(random_filter_case, run.cases, run.longest_side / 2);
}

static void selections_give_the_same_bytes(void **state) {
    check_cases(random_selected_case, run.cases / 4, run.longest_side / 2);
}

/* A GPU mixes these by itself, and the CPU on its canvas. */
static void masks_give_the_same_bytes(void **state) {
    for (int number = 0, done = 0; done < run.cases / 4; number++) {
        test_case t = random_selected_case(number, run.longest_side / (number % 8 == 0 ? 2 : 10));
        if (has_mask_for_device(&t)) {
            check_every_way(&t);
            done++;
        }
        free_case(&t);
    }
}

static void changes_of_size_give_the_same_bytes(void **state) {
    check_cases(random_resize_case, run.cases / 4, run.longest_side);
}

static void chains_give_the_same_bytes(void **state) {
    check_cases(random_wild_case, run.cases / 2, run.longest_side / 2);
}

static int set_up(void **state) {
    run.plain = new_context(GPUBLUR_BACKEND_CPU, 1, GPUBLUR_DISABLE_SIMD, 0);
    for (int i = 0; i < run.way_count; i++)
        run.contexts[i] =
            new_context(run.backend, run.ways[i].threads, run.ways[i].disable, run.ways[i].band_rows);
    gpublur_report report = GPUBLUR_REPORT_INIT;
    assert_int_equal(gpublur_start_gpu(run.contexts[1]), GPUBLUR_OK);
    gpublur_get_report(run.contexts[1], &report);
    print_message("on %s\n", run.backend == GPUBLUR_BACKEND_CPU ? report.cpu_name : report.gpu_name);
    return 0;
}

static int tear_down(void **state) {
    gpublur_destroy(run.plain);
    for (int i = 0; i < run.way_count; i++)
        gpublur_destroy(run.contexts[i]);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return EXIT_FAILURE;
    run.backend = backend_named(argv[1]);
    const bool cuda = run.backend == GPUBLUR_BACKEND_CUDA, opencl = run.backend == GPUBLUR_BACKEND_OPENCL;
    run.ways = cuda ? CUDA_WAYS : opencl ? OPENCL_WAYS : CPU_WAYS;
    run.way_count = opencl ? COUNT(OPENCL_WAYS) : MOST_WAYS;
    run.cases = (int)strtol(argv[2], NULL, 10);
    run.longest_side = (int)strtol(argv[3], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(blurs_give_the_same_bytes),
                                       cmocka_unit_test(large_images_give_the_same_bytes),
                                       cmocka_unit_test(tall_windows_give_the_same_bytes),
                                       cmocka_unit_test(the_other_filters_give_the_same_bytes),
                                       cmocka_unit_test(selections_give_the_same_bytes),
                                       cmocka_unit_test(masks_give_the_same_bytes),
                                       cmocka_unit_test(changes_of_size_give_the_same_bytes),
                                       cmocka_unit_test(chains_give_the_same_bytes)};
    int status = EXIT_SKIPPED;
    if (backend_starts(run.backend) && (!cuda || gb_device_open(&run.device, 0, &run.error)))
        status = cmocka_run_group_tests(tests, set_up, tear_down);
    gb_device_close(&run.device);
    return status;
}
