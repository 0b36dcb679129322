/* A box is held to its definition. Every other job is held to the plain C path, which shares no loop with the
 * vector code or the GPU. */
#include "tool/commands/self_test.h"

#include <stdlib.h>
#include <string.h>

#include "lib/internal.h"
#include "tool/cli/messages.h"
#include "tool/commands/workers.h"

enum {
    WIDTH = 150,
    HEIGHT = 70,
    MOST_BYTES = WIDTH * HEIGHT * 4 * 2,
    RADIUS = 3,
    SIDE = 2 * RADIUS + 1
};

typedef struct trial {
    int kind;
    double radius;
    int channels; /* of 4, the last is translucent alpha */
    gpublur_sample_type type;
    uint32_t flags;
} trial;

/* Besides each filter's own: the box that is held to its definition, and the ways into and out of a filter.
 */
static const trial EXACT_BOX = {GPUBLUR_BOX, RADIUS, 3, GPUBLUR_U8, 0};
static const trial CONVERSIONS[] = {{GPUBLUR_GAUSSIAN, 2, 4, GPUBLUR_U8, 0},
                                    {GPUBLUR_GAUSSIAN, 12, 3, GPUBLUR_U8, GPUBLUR_LINEAR | GPUBLUR_DITHER}};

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
    static const double weights[] = {1, 2, 0, -1, 5, 3, 0, -2, 4};
    const gpublur_filter filter = {.struct_size = sizeof filter,
                                   .radius = t->radius,
                                   .kind = t->kind,
                                   .flags = t->flags,
                                   .angle = 30,
                                   .weights = weights,
                                   .weights_width = 3,
                                   .weights_height = 3,
                                   .width = WIDTH / 2,
                                   .height = HEIGHT,
                                   .fit = GPUBLUR_FILL,
                                   .contrast_change = 0.3,
                                   .saturation_change = -0.4};
    const gpublur_image from = {.struct_size = sizeof from,
                                .pixels = input,
                                .width = WIDTH,
                                .height = HEIGHT,
                                .channels = (uint32_t)t->channels,
                                .type = (int32_t)t->type,
                                .alpha = t->channels == 4 ? GPUBLUR_ALPHA_STRAIGHT : GPUBLUR_ALPHA_NONE};
    gpublur_image to = from;
    to.pixels = memset(output, 0, MOST_BYTES);
    return (gpublur_output_size(context, &filter, &to.width, &to.height) == GPUBLUR_OK &&
            gpublur_apply(context, &filter, &from, &to) == GPUBLUR_OK) ||
           gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "%s", gpublur_error(context));
}

typedef struct test {
    gpublur_context *tested, *plain;
    pictures *p;
    const char *name;
    gb_error *error;
} test;

static bool passes(const test *s, const trial *t) {
    pictures *p = s->p;
    if (!run_trial(s->tested, t, p->input, p->result, s->error) ||
        !run_trial(s->plain, t, p->input, p->expected, s->error))
        return false;
    return (memcmp(p->result, p->expected, MOST_BYTES) == 0 && (t != &EXACT_BOX || is_box_of_input(p))) ||
           gb_fail(s->error, GPUBLUR_ERROR_DEVICE,
                   "the %s backend gives wrong pixels for -f %s -r %g; do not use it, and check the hardware",
                   s->name, gb_filter_kind_of(t->kind)->name, t->radius);
}

static bool passes_all(const test *s) {
    for (int i = 0; i < MOST_BYTES; i++)
        s->p->input[i] = (unsigned char)((i % 450 * 37 ^ i / 450 * 101) * (i % 3 + 1));
    bool passed = passes(s, &EXACT_BOX) && passes(s, &CONVERSIONS[0]) && passes(s, &CONVERSIONS[1]);
    const gb_filter_kind *filter;
    for (int kind = 0; passed && (filter = gb_filter_kind_of(kind)); kind++)
        for (size_t i = 0; passed && i < GB_COUNT(filter->trial_radii) && filter->trial_radii[i] > 0; i++)
            passed = passes(s, &(trial){kind, filter->trial_radii[i], 3, GPUBLUR_U8, 0}) &&
                     passes(s, &(trial){kind, filter->trial_radii[i], 3, GPUBLUR_U16, 0});
    return passed;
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
    const bool passed = tested && plain && gb_allocate_once(&p, sizeof(pictures), error) &&
                        passes_all(&(test){tested, plain, p, gb_backend_name(backend), error});
    free(p);
    gpublur_destroy(tested);
    gpublur_destroy(plain);
    return passed ? GB_EXIT_OK : error->status == GPUBLUR_ERROR_DEVICE ? GB_EXIT_FAILED : GB_EXIT_NO_BACKEND;
}
