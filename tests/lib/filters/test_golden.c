/* The exact bytes of every method of every filter, as hashes. They are the same on every backend and system,
 * and change only on purpose: then, once the tests of accuracy pass, save this program's output as the new
 * file.
 *
 * usage: test_golden BACKEND [HASHES]     without a file, it prints one */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "support/images.h"

enum {
    WIDTH = 131,
    HEIGHT = 77
};

typedef struct job {
    const char *name;
    int kind;
    double radius; /* or the scale, for a change of size */
} job;

/* A radius on each side of every change of method. */
static const job JOBS[] = {{"none", GPUBLUR_GAUSSIAN, 0},
                           {"gaussian", GPUBLUR_GAUSSIAN, 0.6},
                           {"gaussian", GPUBLUR_GAUSSIAN, 2},
                           {"gaussian", GPUBLUR_GAUSSIAN, 3.3},
                           {"gaussian", GPUBLUR_GAUSSIAN, 5.4},
                           {"gaussian", GPUBLUR_GAUSSIAN, 8},
                           {"gaussian", GPUBLUR_GAUSSIAN, 14},
                           {"gaussian", GPUBLUR_GAUSSIAN, 50},
                           {"gaussian", GPUBLUR_GAUSSIAN, 2000},
                           {"box", GPUBLUR_BOX, 2},
                           {"box", GPUBLUR_BOX, 3.5},
                           {"box", GPUBLUR_BOX, 8},
                           {"box", GPUBLUR_BOX, 20},
                           {"box", GPUBLUR_BOX, 20.25},
                           {"box", GPUBLUR_BOX, 2000},
                           {"unsharp", GPUBLUR_UNSHARP, 2},
                           {"unsharp", GPUBLUR_UNSHARP, 15},
                           {"median", GPUBLUR_MEDIAN, 1},
                           {"median", GPUBLUR_MEDIAN, 2},
                           {"median", GPUBLUR_MEDIAN, 3},
                           {"median", GPUBLUR_MEDIAN, 6},
                           {"bilateral", GPUBLUR_BILATERAL, 1},
                           {"sobel", GPUBLUR_SOBEL, 0},
                           {"motion", GPUBLUR_MOTION, 3},
                           {"motion", GPUBLUR_MOTION, 40},
                           {"lens", GPUBLUR_LENS, 3.5},
                           {"lens", GPUBLUR_LENS, 20},
                           {"pixelate", GPUBLUR_PIXELATE, 9},
                           {"redact", GPUBLUR_REDACT, 0},
                           {"resize", GPUBLUR_RESIZE, 0.3},
                           {"resize", GPUBLUR_RESIZE, 1.7},
                           {"tone", GPUBLUR_TONE, 0},
                           {"backdrop", GPUBLUR_BACKDROP, 0.8},
                           {"shadow", GPUBLUR_SHADOW, 3},
                           {"glow", GPUBLUR_GLOW, 9},
                           {"highpass", GPUBLUR_HIGHPASS, 2},
                           {"erode", GPUBLUR_ERODE, 1},
                           {"dilate", GPUBLUR_DILATE, 12},
                           {"matrix", GPUBLUR_MATRIX, 0}};

typedef struct variant {
    const char *name;
    int channels, type, edge;
    uint32_t flags;
    bool selects;
} variant;

static const variant VARIANTS[] = {
    {"rgb8", 3, GPUBLUR_U8, GPUBLUR_EDGE_CLAMP, 0, false},
    {"rgba8-reflect", 4, GPUBLUR_U8, GPUBLUR_EDGE_REFLECT, 0, false},
    {"grey8-zero", 1, GPUBLUR_U8, GPUBLUR_EDGE_ZERO, 0, false},
    {"rgb8-linear-dither", 3, GPUBLUR_U8, GPUBLUR_EDGE_CLAMP, GPUBLUR_LINEAR | GPUBLUR_DITHER, false},
    {"rgb8-ellipse", 3, GPUBLUR_U8, GPUBLUR_EDGE_CLAMP, 0, true},
    {"rgb16-wrap", 3, GPUBLUR_U16, GPUBLUR_EDGE_WRAP, 0, false},
    {"greyalpha16-mirror-linear", 2, GPUBLUR_U16, GPUBLUR_EDGE_MIRROR, GPUBLUR_LINEAR, false}};

static gpublur_context *context;
static FILE *expected;

/* Noise, and blocks of black and white. It takes nothing from the C library, nor from the tests' seed. */
static void draw(const gpublur_image *image) {
    for (uint32_t i = 0; i < WIDTH * HEIGHT * image->channels; i++) {
        const uint32_t c = i % image->channels, x = i / image->channels % WIDTH,
                       y = i / image->channels / WIDTH;
        const uint32_t noise = (i * 2654435761U ^ i * i * 40503U) >> 9, full = (uint32_t)full_scale(image);
        set_sample(image, (int)x, (int)y, (int)c,
                   x > y ? noise % (full + 1) : (x / 11 + y / 7 + c) % 2 * full);
    }
}

static gpublur_filter filter_for(const job *j, const variant *v) {
    static const double weights[] = {1, 2, 0, -1, 5, 3, 0, -2, 4};
    gpublur_filter filter = make_filter(j->kind, j->radius, v->edge);
    filter.flags = v->flags;
    filter.angle = 25;
    filter.scale = j->radius;
    filter.contrast_change = 0.3;
    filter.saturation_change = -0.4;
    filter.offset_x = 4;
    filter.weights = weights;
    filter.weights_width = filter.weights_height = 3;
    return filter;
}

static void describe_result(char *line, size_t size, const job *j, const variant *v) {
    static const gpublur_region region = {20.5, 9, 70, 50, 1};
    static const gpublur_selection ellipse = {sizeof ellipse, &region, 1, .feather = 3,
                                              .flags = GPUBLUR_ELLIPSES};
    gpublur_filter filter = filter_for(j, v);
    const bool resizes = j->kind == GPUBLUR_RESIZE || j->kind == GPUBLUR_BACKDROP;
    filter.selection = (v->selects && !resizes) || j->kind == GPUBLUR_REDACT ? &ellipse : NULL;
    uint32_t width = WIDTH, height = HEIGHT;
    assert_int_equal(gpublur_output_size(context, &filter, &width, &height), GPUBLUR_OK);
    gpublur_image input = new_image(WIDTH, HEIGHT, v->channels, v->type, 0),
                  output = new_image((int)width, (int)height, v->channels, v->type, 0);

    draw(&input);
    apply(context, &filter, &input, &output);
    snprintf(line, size, "%016" PRIx64 " %s %g %s\n",
             gb_hash(GB_EMPTY_HASH, output.pixels, image_bytes(&output)), j->name, j->radius, v->name);
    free_image(&input);
    free_image(&output);
}

static void the_bytes_are_as_they_were(void **state) {
    int changed = 0;
    for (int i = 0; i < COUNT(JOBS) * COUNT(VARIANTS); i++) {
        char line[128], wanted[128] = "";
        describe_result(line, sizeof line, &JOBS[i / COUNT(VARIANTS)], &VARIANTS[i % COUNT(VARIANTS)]);
        if (!expected || !fgets(wanted, sizeof wanted, expected) || strcmp(line, wanted) != 0) {
            fputs(line, stdout);
            changed++;
        }
    }
    if (expected)
        assert_int_equal(changed, 0);
}

int main(int argc, char **argv) {
    if (argc < 2 || (argc > 2 && !(expected = fopen(argv[2], "r"))))
        return EXIT_FAILURE;
    context = new_context(backend_named(argv[1]), 2, 0, 0);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bytes_are_as_they_were)};
    int status = EXIT_SUCCESS;
    if (gpublur_start_gpu(context) != GPUBLUR_OK) {
        print_message("skipped: %s\n", gpublur_error(context));
        status = EXIT_SKIPPED;
    } else if (expected) {
        status = cmocka_run_group_tests(tests, NULL, NULL);
    } else {
        the_bytes_are_as_they_were(NULL);
    }
    gpublur_destroy(context);
    return status;
}
