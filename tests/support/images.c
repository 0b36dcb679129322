#include "support/images.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/internal.h"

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
                set_sample(image, x, y, c, roll_fraction(d) * full_scale(image));
}

gpublur_filter make_filter(int kind, double radius, int edge) {
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    filter.kind = kind;
    filter.radius = radius;
    filter.edge = edge;
    return filter;
}

int backend_named(const char *name) {
    for (int backend = 0; gb_backend_name(backend); backend++)
        if (strcmp(gb_backend_name(backend), name) == 0)
            return backend;
    abort();
}

bool backend_starts(int backend) {
    gpublur_context *context = new_context(backend, 1, 0, 0);
    const bool started = gpublur_start_gpu(context) == GPUBLUR_OK;
    if (!started)
        print_message("skipped: %s\n", gpublur_error(context));
    gpublur_destroy(context);
    return started;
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
    for (uint32_t pushed = 0, pulled = 0, taken, given = 1; !status && pulled < output->height;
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
