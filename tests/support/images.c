#include "support/images.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

size_t image_bytes(const gpublur_image *image) {
    return image->stride * (image->height - 1) + ((size_t)image->width * image->channels << image->type);
}

gpublur_image new_image_like(const gpublur_image *image) {
    gpublur_image made = *image;
    made.pixels = memset(allocate(image_bytes(image)), 0xcd, image_bytes(image));
    return made;
}

gpublur_image new_image(int width, int height, int channels, int type, int padding) {
    gpublur_image image = GPUBLUR_IMAGE_INIT;
    image.width = (uint32_t)width;
    image.height = (uint32_t)height;
    image.channels = (uint32_t)channels;
    image.type = type;
    image.stride = ((size_t)width * (size_t)channels + (size_t)padding) << type;
    image.alpha = channels % 2 == 0 ? GPUBLUR_ALPHA_STRAIGHT : GPUBLUR_ALPHA_NONE;
    return new_image_like(&image);
}

void free_image(gpublur_image *image) {
    free(image->pixels);
}

double full_scale(const gpublur_image *image) {
    return image->max_value             ? image->max_value
           : image->type == GPUBLUR_U8  ? 255
           : image->type == GPUBLUR_U16 ? 65535
                                        : 1;
}

static void *row_of(const gpublur_image *image, uint32_t y) {
    return (char *)image->pixels + y * image->stride;
}

double get_sample(const gpublur_image *image, int x, int y, int c) {
    const size_t i = (size_t)x * image->channels + (size_t)c;
    const void *row = row_of(image, (uint32_t)y);
    if (image->type == GPUBLUR_F32)
        return ((const float *)row)[i];
    return image->type == GPUBLUR_U8 ? ((const uint8_t *)row)[i] : ((const uint16_t *)row)[i];
}

void set_sample(const gpublur_image *image, int x, int y, int c, double value) {
    const size_t i = (size_t)x * image->channels + (size_t)c;
    void *row = row_of(image, (uint32_t)y);
    if (image->type == GPUBLUR_F32)
        ((float *)row)[i] = (float)value;
    else if (image->type == GPUBLUR_U8)
        ((uint8_t *)row)[i] = (uint8_t)lround(value);
    else
        ((uint16_t *)row)[i] = (uint16_t)lround(value);
}

void fill_image(const gpublur_image *image, const double *pixel) {
    for (int y = 0; y < (int)image->height; y++)
        for (int x = 0; x < (int)image->width; x++)
            for (int c = 0; c < (int)image->channels; c++)
                set_sample(image, x, y, c, pixel[c]);
}

void fill_with_noise(const gpublur_image *image, dice *d) {
    for (int y = 0; y < (int)image->height; y++)
        for (int x = 0; x < (int)image->width; x++)
            for (int c = 0; c < (int)image->channels; c++)
                set_sample(image, x, y, c, erand48(d->state) * full_scale(image));
}

/* Black and white blocks about as wide as the kernel are the hardest ordinary input. */
static void fill_with_blocks(const gpublur_image *image, dice *d, int side) {
    const uint32_t salt = (uint32_t)roll(d, 1 << 20);
    for (int y = 0; y < (int)image->height; y++)
        for (int x = 0; x < (int)image->width; x++)
            for (int c = 0; c < (int)image->channels; c++) {
                const uint32_t block =
                    (salt + (uint32_t)(x / side * 7919 + y / side * 104729 + c * 31)) * 2654435761U;
                set_sample(image, x, y, c, ((block ^ block >> 15) * 2246822519U >> 31) * full_scale(image));
            }
}

/* All of it, its upper half, or all but one pixel: each takes another way through the 8-bit methods. */
static void make_opaque(const gpublur_image *image, dice *d) {
    const int how = roll(d, 3), alpha = (int)image->channels - 1;
    for (int y = 0; y < (int)image->height / (how == 1 ? 2 : 1); y++)
        for (int x = 0; x < (int)image->width; x++)
            set_sample(image, x, y, alpha, full_scale(image));
    if (how == 2) {
        const int x = roll(d, (int)image->width);
        set_sample(image, x, roll(d, (int)image->height), alpha, 0);
    }
}

gpublur_filter make_filter(int kind, double radius, int edge) {
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    filter.kind = kind;
    filter.radius = radius;
    filter.edge = edge;
    return filter;
}

static double random_radius(dice *d) {
    /* Both sides of every radius at which a method or a kernel changes. */
    static const double switches[] = {0.3, 1,  2,     2.4, 2.5,   4,   4.7,  5.49, 5.5,  5.99, 6,
                                      8,   9,  10.99, 11,  11.99, 12,  16,   17,   22,   24,   39,
                                      40,  44, 128,   191, 192,   512, 1025, 1450, 1451, 10000};
    const int how = roll(d, 4);
    return how < 2 ? PICK(d, switches) : how == 2 ? 1 + roll(d, 20) : roll(d, 3000) / 100.0;
}

static gpublur_filter random_filter(dice *d) {
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    filter.kind = roll(d, 5) < 3 ? GPUBLUR_GAUSSIAN : GPUBLUR_BOX;
    filter.edge = roll(d, 5);
    filter.radius = roll(d, 20) ? random_radius(d) : 0;
    filter.radius_y = roll(d, 4) ? filter.radius : roll(d, 3) ? random_radius(d) : 0;
    filter.passes = filter.kind == GPUBLUR_BOX && roll(d, 4) == 0 ? 2 + (uint32_t)roll(d, 7) : 1;
    filter.flags = GPUBLUR_USE_RADIUS_Y | (roll(d, 6) ? 0 : GPUBLUR_LINEAR);
    filter.flags |= roll(d, 3) ? 0 : GPUBLUR_INDEPENDENT_ALPHA;
    filter.flags |= roll(d, 10) ? 0 : GPUBLUR_DITHER;
    return filter;
}

static int random_side(dice *d, int longest) {
    const int how = roll(d, 6), side = 1 + roll(d, how == 0 ? 5 : longest);
    return how == 1 && side > 16 ? side / 16 * 16 : side;
}

static void random_images(test_case *t, dice *d, int longest) {
    static const int types[] = {GPUBLUR_U8, GPUBLUR_U8, GPUBLUR_U8, GPUBLUR_U8, GPUBLUR_U16, GPUBLUR_F32};
    static const int paddings[] = {0, 0, 0, 1, 2, 16};
    const bool wide = roll(d, 3);
    const int width = random_side(d, wide ? longest : longest / 4),
              height = random_side(d, wide ? longest / 4 : longest);
    const int channels = 1 + roll(d, 4), type = PICK(d, types), output_type = roll(d, 6) ? type : roll(d, 3);
    t->input = new_image(width, height, channels, type, PICK(d, paddings));
    t->output = new_image(width, height, channels, output_type, PICK(d, paddings));
    if (type != GPUBLUR_F32 && roll(d, 8) == 0)
        t->input.max_value = type == GPUBLUR_U8 ? 100 : roll(d, 2) ? 1023 : 4095;
    if (output_type == type && roll(d, 2))
        t->output.max_value = t->input.max_value;
    if (roll(d, 8) == 0)
        t->input.alpha = t->output.alpha = GPUBLUR_ALPHA_NONE;
}

test_case random_case(int number, int longest) {
    dice d = dice_for(number);
    test_case t = {.filter = random_filter(&d)};
    random_images(&t, &d, longest);
    if (roll(&d, 2))
        fill_with_noise(&t.input, &d);
    else
        fill_with_blocks(&t.input, &d, 1 + roll(&d, 3 * (int)fmin(t.filter.radius + 1, 30)));
    if (t.input.alpha && roll(&d, 2))
        make_opaque(&t.input, &d);
    snprintf(t.description, sizeof t.description,
             "case %d: %ux%ux%u, type %d (max %u) to %d (max %u), alpha %d; kind %d, radius %g by %g, %u "
             "passes, edge %d, flags %u",
             number, t.input.width, t.input.height, t.input.channels, t.input.type, t.input.max_value,
             t.output.type, t.output.max_value, t.input.alpha, t.filter.kind, t.filter.radius,
             t.filter.radius_y, t.filter.passes, t.filter.edge, t.filter.flags);
    return t;
}

void free_case(test_case *t) {
    free_image(&t->input);
    free_image(&t->output);
}

gpublur_context *new_context(int backend, int threads, uint64_t disable, int band_rows) {
    gpublur_options options = GPUBLUR_OPTIONS_INIT;
    options.backend = backend;
    options.threads = (uint32_t)threads;
    options.disable = disable;
    options.band_rows = (uint32_t)band_rows;
    gpublur_context *context;
    assert_int_equal(gpublur_create(&options, &context), GPUBLUR_OK);
    return context;
}

void apply(gpublur_context *context, const gpublur_filter *filter, const gpublur_image *input,
           const gpublur_image *output) {
    if (gpublur_apply(context, filter, input, output) != GPUBLUR_OK)
        fail_msg("%s", gpublur_error(context));
}

gpublur_status apply_as_stream(gpublur_context *context, const gpublur_filter *filter,
                               const gpublur_image *input, const gpublur_image *output, int most) {
    dice d = dice_for(most);
    gpublur_stream *stream;
    gpublur_status status = gpublur_stream_open(context, filter, input, output, &stream);
    for (uint32_t pushed = 0, pulled = 0, taken, given = 1; !status && pulled < input->height;
         pushed += taken, pulled += given) {
        status = gpublur_stream_push(stream, row_of(input, pushed), input->stride,
                                     1 + (uint32_t)roll(&d, most), &taken);
        if (status)
            break;
        assert_true(given > 0 || taken > 0);
        status = gpublur_stream_pull(stream, row_of(output, pulled), output->stride,
                                     1 + (uint32_t)roll(&d, most), &given);
    }
    gpublur_stream_close(stream);
    return status;
}
