/* gpublur_apply_tensor in random layouts, against gpublur_apply on one packed image at a time.
 *
 * usage: test_tensors cpu|cuda CASES LONGEST_SIDE */
#include <math.h>
#include <string.h>

#include "lib/backends/cuda/device.h"
#include "lib/plan/view.h"
#include "support/reference.h"

enum {
    MOST_IMAGES = 300,
    WAYS = 3
};

static struct {
    bool on_gpu;
    int cases, longest_side;
    gpublur_context *plain, *contexts[WAYS];
    gb_device device;
    gb_error error;
} run;

typedef struct array {
    gpublur_tensor tensor;
    unsigned char *memory;
    size_t bytes;
} array;

/* The axes are in a random order, with gaps, and some run backwards. */
static array new_array(gpublur_tensor like, dice *d) {
    static const int orders[][4] = {{0, 1, 2, 3}, {0, 1, 2, 3}, {1, 2, 0, 3},
                                    {1, 2, 0, 3}, {2, 1, 3, 0}, {1, 2, 3, 0}};
    array a = {.tensor = like};
    int64_t *const steps[] = {&a.tensor.channel_step, &a.tensor.pixel_step, &a.tensor.row_step,
                              &a.tensor.image_step};
    const uint32_t sizes[] = {like.channels, like.width, like.height, like.count};
    const int *order = PICK(d, orders), sample = gb_view_sample_bytes(like.type);
    int64_t step = sample, first = 0;
    for (int i = 0; i < 4; i++) {
        step += roll(d, 10) ? 0 : sample;
        *steps[order[i]] = roll(d, 14) ? step : -step;
        first += *steps[order[i]] < 0 ? step * (sizes[order[i]] - 1) : 0;
        step *= sizes[order[i]];
    }
    a.bytes = (size_t)(step + 3) / 4 * 4;
    a.memory = memset(allocate(a.bytes), 0xcd, a.bytes);
    a.tensor.data = a.memory + first;
    return a;
}

static unsigned char *sample_at(const gpublur_tensor *t, int image, int pixel, int c) {
    return (unsigned char *)t->data + image * t->image_step + pixel / (int)t->width * t->row_step +
           pixel % (int)t->width * t->pixel_step + c * t->channel_step;
}

/* By the definition, so that the product's conversions are checked too. */
static double value_at(const unsigned char *sample, int type) {
    if (type == GPUBLUR_U8 || type == GPUBLUR_F32)
        return type == GPUBLUR_U8 ? (double)*sample : *(const float *)sample;
    const int bits = *(const uint16_t *)sample, fraction_bits = type == GPUBLUR_F16 ? 10 : 7,
              bias = type == GPUBLUR_F16 ? 15 : 127;
    const int exponent = (bits & 0x7fff) >> fraction_bits, fraction = bits % (1 << fraction_bits);
    const double size = exponent > 2 * bias ? (fraction ? NAN : INFINITY)
                                            : ldexp(fraction + (exponent ? 1 << fraction_bits : 0),
                                                    gb_max(exponent, 1) - bias - fraction_bits);
    return type == GPUBLUR_U16 ? bits : bits >> 15 ? -size : size;
}

static void fill_array(const gpublur_tensor *t, dice *d) {
    for (int i = 0; i < (int)(t->count * t->width * t->height * t->channels); i++) {
        const int pixel = i / (int)t->channels, pixels = (int)(t->width * t->height);
        const float value = (float)roll_fraction(d);
        const uint16_t whole = (uint16_t)roll(d, 65536);
        const bool is_float = t->type >= GPUBLUR_F32;
        gb_move_sample(sample_at(t, pixel / pixels, pixel % pixels, i % (int)t->channels), t->type,
                       is_float ? (const void *)&value : &whole, gb_planned_type(t->type));
    }
}

static void copy_bytes(const void *to, const void *from, size_t size) {
    assert_int_equal(run.device.cu.cuMemcpyAsync((uintptr_t)to, (uintptr_t)from, size, NULL), GB_CU_SUCCESS);
    assert_int_equal(run.device.cu.cuStreamSynchronize(NULL), GB_CU_SUCCESS);
}

static gpublur_tensor on_device(const array *a, gb_device_buffer *buffer) {
    assert_true(gb_gpu_reserve(&run.device.gpu, buffer, a->bytes));
    copy_bytes(buffer->data, a->memory, a->bytes);
    gpublur_tensor tensor = a->tensor;
    tensor.data = buffer->data + ((unsigned char *)tensor.data - a->memory);
    tensor.memory = GPUBLUR_MEMORY_CUDA;
    return tensor;
}

static void apply_tensor(gpublur_context *context, const gpublur_filter *filter, const array *in,
                         const array *out, gpublur_batch batch) {
    gb_device_buffer buffers[2] = {{0}};
    assert_true(!run.on_gpu || gb_device_enter(&run.device, &run.error));
    const gpublur_tensor from = run.on_gpu ? on_device(in, &buffers[0]) : in->tensor,
                         to = run.on_gpu ? on_device(out, &buffers[1]) : out->tensor;
    if (gpublur_apply_tensor(context, filter, &from, &to, &batch) != GPUBLUR_OK)
        fail_msg("%s", gpublur_error(context));
    if (!run.on_gpu)
        return;
    copy_bytes(out->memory, buffers[1].data, out->bytes);
    gb_gpu_free(&run.device.gpu, &buffers[0]);
    gb_gpu_free(&run.device.gpu, &buffers[1]);
    gb_device_leave(&run.device);
}

/* Integers have to be equal, floats as close as two right results are, and halves within a step of that. */
static double tolerance(int type, double wanted) {
    return type < GPUBLUR_F32
               ? 0
               : (1 + fabs(wanted)) / 8192 +
                     (type == GPUBLUR_F32 ? 0 : fabs(wanted) / (type == GPUBLUR_F16 ? 1024 : 128));
}

/* Some channels of one image. */
static void check_image(const gpublur_filter *filter, const gpublur_tensor *in, const gpublur_tensor *out,
                        int image, gb_span channels, int number) {
    const int width = (int)in->width, pixels = width * (int)in->height, count = gb_span_size(channels);
    gpublur_image packed = new_image(width, (int)in->height, count, gb_planned_type(in->type), 0);
    packed.alpha = in->alpha;
    gpublur_image wanted = new_image_like(&packed);
    for (int i = 0; i < pixels * count; i++)
        set_sample(&packed, i / count % width, i / count / width, i % count,
                   value_at(sample_at(in, image, i / count, channels.first + i % count), in->type));
    apply(run.plain, filter, &packed, &wanted);
    for (int i = 0; i < pixels * count; i++) {
        const double got = value_at(sample_at(out, image, i / count, channels.first + i % count), in->type);
        const double right = get_sample(&wanted, i / count % width, i / count / width, i % count);
        if (!(fabs(got - right) <= tolerance(in->type, right)))
            fail_msg("case %d: %ux%ux%u of type %d, kind %d, radius %g by %g, edge %d, flags %u: image %d "
                     "has %g for %g at sample %d",
                     number, in->width, in->height, in->channels, in->type, filter->kind, filter->radius,
                     filter->radius_y, filter->edge, filter->flags, image, got, right, i);
    }
    free_image(&packed);
    free_image(&wanted);
}

static gpublur_tensor random_shape(dice *d, int number) {
    const bool many = number % 16 == 5;
    const int longest = many ? 6 : number % 4 ? run.longest_side / 3 : run.longest_side;
    gpublur_tensor t = GPUBLUR_TENSOR_INIT;
    t.count = many ? MOST_IMAGES : 1 + (uint32_t)roll(d, 4);
    t.width = 1 + (uint32_t)roll(d, number % 8 ? longest : 3 * longest);
    t.height = 1 + (uint32_t)roll(d, longest);
    t.channels = 1 + (uint32_t)roll(d, roll(d, 6) ? 4 : 7);
    t.type = roll(d, 4) ? roll(d, 5) : GPUBLUR_U8;
    t.alpha = t.channels % 2 == 0 && t.channels <= 4 && t.type < GPUBLUR_F32 && roll(d, 3) == 0;
    return t;
}

static double random_radius(dice *d, int kind) {
    static const double switches[] = {0,    0.1, 1, 2, 2.01, 3.69, 3.7, 5.99, 6,
                                      6.99, 7,   8, 9, 16,   31.5, 32,  40};
    return kind > GPUBLUR_BOX ? roll(d, 3)
           : roll(d, 2)       ? PICK(d, switches)
           : roll(d, 2)       ? roll(d, 3)
                              : roll(d, 200) / 100.0;
}

static gpublur_filter random_filter(dice *d, const gpublur_tensor *t) {
    const int kind = roll(d, 5) ? roll(d, 3) / 2 : roll(d, GPUBLUR_REDACT);
    gpublur_filter filter = make_filter(kind == GPUBLUR_BILATERAL && t->channels > 4 ? GPUBLUR_MEDIAN : kind,
                                        random_radius(d, kind), roll(d, 5));
    filter.angle = 30;
    filter.flags = kind <= GPUBLUR_BOX && t->type >= GPUBLUR_F32 && roll(d, 2) ? GPUBLUR_ADJOINT
                   : roll(d, 12)                                               ? 0
                                                                               : GPUBLUR_LINEAR;
    filter.flags |= kind == GPUBLUR_MOTION || roll(d, 4) ? 0 : GPUBLUR_USE_RADIUS_Y;
    filter.radius_y = random_radius(d, kind);
    return filter;
}

static void check_case(int number) {
    dice d = dice_for(number);
    const gpublur_tensor shape = random_shape(&d, number);
    gpublur_filter filter = random_filter(&d, &shape);
    double radii[2][MOST_IMAGES];
    for (int i = 0; i < 2 * MOST_IMAGES; i++)
        radii[i % 2][i / 2] = random_radius(&d, filter.kind);
    gpublur_batch batch = {sizeof batch, roll(&d, 3) ? radii[0] : NULL,
                           .flags = number % 2 ? GPUBLUR_NO_WAIT : 0};
    batch.radii_y = filter.flags & GPUBLUR_USE_RADIUS_Y && roll(&d, 2) ? radii[1] : NULL;
    dice layout = d;
    const array in = new_array(shape, &d), out = new_array(shape, roll(&d, 3) ? &layout : &d);
    fill_array(&in.tensor, &d);
    apply_tensor(run.contexts[number % 7 < WAYS ? number % 7 : 0], &filter, &in, &out, batch);
    const int together = shape.channels <= 4 ? (int)shape.channels : 1;
    for (int image = 0; image < (int)shape.count; image++) {
        filter.radius = batch.radii ? batch.radii[image] : filter.radius;
        filter.radius_y = batch.radii_y ? batch.radii_y[image] : filter.radius_y;
        for (int c = 0; c < (int)shape.channels; c += together)
            check_image(&filter, &in.tensor, &out.tensor, image, (gb_span){c, c + together}, number);
    }
    free(in.memory);
    free(out.memory);
}

static void a_batch_is_its_images_one_by_one(void **state) {
    for (int number = 0; number < case_count(run.cases); number++)
        check_case(number);
}

/* Row i of the transpose is what each output takes from input i. */
static void the_adjoint_is_the_transpose(void **state) {
    for (int number = 0; number < 300; number++) {
        dice d = dice_for(number);
        const int size = 1 + roll(&d, 40), output = roll(&d, size);
        gpublur_filter filter = make_filter(number % 2, random_radius(&d, 0), number % 5);
        filter.flags = GPUBLUR_ADJOINT | GPUBLUR_USE_RADIUS_Y;
        filter.radius_y = 0;
        gpublur_image unit = new_image(size, 1, 1, GPUBLUR_F32, 0), row = new_image_like(&unit);
        fill_image(&unit, (double[]){0});
        set_sample(&unit, output, 0, 0, 1);
        apply(run.plain, &filter, &unit, &row);
        double *weights = allocate((size_t)size * sizeof *weights);
        add_true_weights(weights, size, output, filter.kind, filter.radius, filter.edge);
        for (int i = 0; i < size; i++)
            assert_true(fabs(get_sample(&row, i, 0, 0) - weights[i]) < 1.0 / 16384);
        free(weights);
        free_image(&unit);
        free_image(&row);
    }
}

/* Each half survives the way there and back, and the value between it and the next goes to the even one. */
static void halves_round_to_nearest_even(void **state) {
    for (int type = GPUBLUR_F16; type <= GPUBLUR_BF16; type++) {
        for (unsigned bits = 0; bits < 0xffff; bits++) {
            const uint16_t pair[] = {(uint16_t)bits, (uint16_t)(bits + 1)};
            const double value = value_at((const void *)pair, type),
                         next = value_at((const void *)(pair + 1), type);
            const float widened = type == GPUBLUR_F16 ? gb_from_f16(bits) : gb_from_bf16(bits),
                        between = (float)((value + next) / 2);
            unsigned (*const narrow)(float) = type == GPUBLUR_F16 ? gb_to_f16 : gb_to_bf16;
            assert_true(isnan(value) ? isnan(widened) && (narrow(widened) & 0x7fff) == 0x7fff
                                     : widened == value && narrow(widened) == bits);
            if (isfinite(between))
                assert_int_equal(narrow(between), bits + bits % 2);
        }
    }
}

static void refuses(const char *text, const gpublur_tensor *in, const gpublur_tensor *out,
                    const double *radii) {
    const gpublur_filter filter = make_filter(GPUBLUR_BILATERAL, 1, GPUBLUR_EDGE_CLAMP);
    const gpublur_batch batch = {sizeof batch, .radii = radii};
    assert_int_equal(gpublur_apply_tensor(run.plain, &filter, in, out, &batch), GPUBLUR_ERROR_INVALID);
    assert_non_null(strstr(gpublur_error(run.plain), text));
}

static void bad_tensors_are_refused(void **state) {
    uint16_t memory[2][64] = {{0}};
    const gpublur_tensor in = {sizeof in, memory[0], 32, 8, 2, 0, 2, 4, 4, 1, .type = GPUBLUR_U16};
    gpublur_tensor out = in;
    refuses("overlap", &in, &out, NULL);
    out.data = memory[1];
    refuses("image 1", &in, &out, (double[]){1, NAN});
    out.row_step = 6;
    refuses("its samples overlap", &in, &out, NULL);
    out.row_step = 9;
    refuses("multiple", &in, &out, NULL);
    out.row_step = INT64_MIN;
    refuses("too long", &in, &out, NULL);
    out.row_step = 8;
    out.count = 1;
    refuses("agree", &in, &out, NULL);
    out.channels = 5;
    refuses("1 to 4 channels", &out, &out, NULL);
    out.count = 0;
    refuses("empty", &in, &out, NULL);
}

static int set_up(void **state) {
    static const uint64_t disabled[WAYS] = {0, GPUBLUR_DISABLE_TENSOR | GPUBLUR_DISABLE_AVX512,
                                            GPUBLUR_DISABLE_TUNED_GPU};
    run.plain = new_context(GPUBLUR_BACKEND_CPU, 1, 0, 0);
    for (int i = 0; i < WAYS; i++)
        run.contexts[i] =
            new_context(run.on_gpu ? GPUBLUR_BACKEND_CUDA : GPUBLUR_BACKEND_CPU, 1 + i, disabled[i], 0);
    return 0;
}

static int tear_down(void **state) {
    gpublur_destroy(run.plain);
    for (int i = 0; i < WAYS; i++)
        gpublur_destroy(run.contexts[i]);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return EXIT_FAILURE;
    run.on_gpu = strcmp(argv[1], "cuda") == 0;
    run.cases = (int)strtol(argv[2], NULL, 10);
    run.longest_side = (int)strtol(argv[3], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_is_its_images_one_by_one), cmocka_unit_test(the_adjoint_is_the_transpose),
        cmocka_unit_test(halves_round_to_nearest_even), cmocka_unit_test(bad_tensors_are_refused)};
    int status = EXIT_SKIPPED;
    if (run.on_gpu && !gb_device_open(&run.device, 0, &run.error))
        print_message("skipped: %s\n", run.error.text);
    else
        status = cmocka_run_group_tests(tests, set_up, tear_down);
    gb_device_close(&run.device);
    return status;
}
