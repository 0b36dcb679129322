/* A box is held to its definition. Every other job is held to the plain C path, which shares no loop with the
 * vector code or the GPU. */
#include "cli/self_test.h"

#include <stdlib.h>
#include <string.h>

#include "cli/crew.h"
#include "cli/messages.h"
#include "filters/filters.h"

enum {
    WIDTH = 150,
    HEIGHT = 70,
    MOST_BYTES = WIDTH * HEIGHT * 4 * 2,
    RADIUS = 3,
    SIDE = 2 * RADIUS + 1
};

typedef struct trial {
    gpublur_filter_kind kind;
    double radius;
    int channels; /* of 4, the last is translucent alpha */
    gpublur_sample_type type;
    uint32_t flags;
} trial;

/* Radii and sample types choose among a filter's methods. The first is the one that is held to its
 * definition. */
static const trial TRIALS[] = {
    {GPUBLUR_BOX, RADIUS, 3, GPUBLUR_U8, 0},    {GPUBLUR_BOX, 20, 3, GPUBLUR_U8, 0},
    {GPUBLUR_BOX, 2.5, 3, GPUBLUR_U16, 0},      {GPUBLUR_BOX, 40, 4, GPUBLUR_U8, 0},
    {GPUBLUR_GAUSSIAN, 1.5, 3, GPUBLUR_U8, 0},  {GPUBLUR_GAUSSIAN, 4, 4, GPUBLUR_U8, 0},
    {GPUBLUR_GAUSSIAN, 8, 3, GPUBLUR_U8, 0},    {GPUBLUR_GAUSSIAN, 40, 3, GPUBLUR_U8, GPUBLUR_DITHER},
    {GPUBLUR_GAUSSIAN, 2, 1, GPUBLUR_U16, 0},   {GPUBLUR_GAUSSIAN, 12, 3, GPUBLUR_U8, GPUBLUR_LINEAR},
    {GPUBLUR_UNSHARP, 2, 3, GPUBLUR_U8, 0},     {GPUBLUR_MEDIAN, 1, 3, GPUBLUR_U8, 0},
    {GPUBLUR_MEDIAN, 5, 1, GPUBLUR_U8, 0},      {GPUBLUR_MEDIAN, 4, 1, GPUBLUR_U16, 0},
    {GPUBLUR_BILATERAL, 1.5, 3, GPUBLUR_U8, 0}, {GPUBLUR_SOBEL, 0, 3, GPUBLUR_U8, 0},
    {GPUBLUR_MOTION, 6, 3, GPUBLUR_U8, 0},      {GPUBLUR_LENS, 4, 3, GPUBLUR_U8, 0},
    {GPUBLUR_PIXELATE, 7, 3, GPUBLUR_U8, 0}};

typedef struct pictures {
    _Alignas(uint16_t) unsigned char input[MOST_BYTES], result[MOST_BYTES], expected[MOST_BYTES];
} pictures;

static bool is_box_of_input(const pictures *p) {
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
        int sum = SIDE * SIDE / 2;
        for (int tap = 0; tap < SIDE * SIDE; tap++) {
            const int x = gb_clamp(i / 3 % WIDTH + tap % SIDE - RADIUS, 0, WIDTH - 1),
                      y = gb_clamp(i / 3 / WIDTH + tap / SIDE - RADIUS, 0, HEIGHT - 1);
            sum += p->input[(y * WIDTH + x) * 3 + i % 3];
        }
        if (p->result[i] != sum / (SIDE * SIDE))
            return false;
    }
    return true;
}

static bool run_trial(gpublur_context *context, const trial *t, void *input, void *output, gb_error *error) {
    const gpublur_filter filter = {.struct_size = sizeof filter,
                                   .radius = t->radius,
                                   .kind = (int32_t)t->kind,
                                   .flags = t->flags,
                                   .angle = 30};
    const gpublur_image from = {.struct_size = sizeof from,
                                .pixels = input,
                                .width = WIDTH,
                                .height = HEIGHT,
                                .channels = (uint32_t)t->channels,
                                .type = (int32_t)t->type,
                                .alpha = t->channels == 4 ? GPUBLUR_ALPHA_STRAIGHT : GPUBLUR_ALPHA_NONE};
    gpublur_image to = from;
    to.pixels = memset(output, 0, MOST_BYTES);
    return gpublur_apply(context, &filter, &from, &to) == GPUBLUR_OK ||
           gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "%s", gpublur_error(context));
}

static int run_trials(gpublur_context *tested, gpublur_context *plain, pictures *p, const char *name,
                      gb_error *error) {
    for (int i = 0; i < MOST_BYTES; i++)
        p->input[i] = (unsigned char)((i % 450 * 37 ^ i / 450 * 101) * (i % 3 + 1));
    for (const trial *t = TRIALS; t < TRIALS + GB_COUNT(TRIALS); t++) {
        if (!run_trial(tested, t, p->input, p->result, error) ||
            !run_trial(plain, t, p->input, p->expected, error))
            return GB_EXIT_NO_BACKEND;
        if (memcmp(p->result, p->expected, MOST_BYTES) != 0 || (t == TRIALS && !is_box_of_input(p))) {
            gb_error_set(
                error, GPUBLUR_ERROR_DEVICE,
                "the %s backend gives wrong pixels for -f %s -r %g; do not use it, and check the hardware",
                name, gb_filter_kind_of((int)t->kind)->name, t->radius);
            return GB_EXIT_FAILED;
        }
    }
    return GB_EXIT_OK;
}

static gpublur_context *context_for(gb_command command, gpublur_backend backend, uint64_t disable,
                                    gb_error *error) {
    command.options.backend = backend;
    command.options.disable = disable;
    return gb_create_context(&command, command.job.threads, error);
}

int gb_test_backend(const gb_command *command, gpublur_backend backend, gb_error *error) {
    gpublur_context *tested = context_for(*command, backend, 0, error),
                    *plain = context_for(*command, GPUBLUR_BACKEND_CPU, GPUBLUR_DISABLE_SIMD, error);
    void *p = NULL;
    const int status = tested && plain && gb_allocate_once(&p, sizeof(pictures), error)
                           ? run_trials(tested, plain, p, gb_backend_names[backend], error)
                           : GB_EXIT_NO_BACKEND;
    free(p);
    gpublur_destroy(tested);
    gpublur_destroy(plain);
    return status;
}
