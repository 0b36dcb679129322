/* Images for tests, and running the library on them. */
#ifndef TESTS_SUPPORT_IMAGES_H
#define TESTS_SUPPORT_IMAGES_H

#include "gpublur.h"
#include "support/testing.h"

/* Rows are `padding` samples longer than needed, and the buffer ends with the last pixel, so that a
 * sanitizer sees any access beyond. All bytes begin as 0xcd. Two and four channels have straight alpha. */
gpublur_image new_image(int width, int height, int channels, int type, int padding);
gpublur_image new_image_like(const gpublur_image *image);
void free_image(gpublur_image *image);

size_t image_bytes(const gpublur_image *image);
double full_scale(const gpublur_image *image);
double get_sample(const gpublur_image *image, int x, int y, int c);
void set_sample(const gpublur_image *image, int x, int y, int c, double value);

/* Every pixel gets these samples. */
void fill_image(const gpublur_image *image, const double *pixel);
void fill_with_noise(const gpublur_image *image, dice *d);

gpublur_filter make_filter(int kind, double radius, int edge);

/* By its name for -b. Ends the test run if there is none. */
int backend_named(const char *name);

/* Says why not. */
bool backend_starts(int backend);

gpublur_context *new_context(int backend, int threads, uint64_t disable, int band_rows);

/* Fails the test if the library does. */
void apply(gpublur_context *context, const gpublur_filter *filter, const gpublur_image *input,
           const gpublur_image *output);

/* The same job through a stream, pushing and pulling random numbers of rows up to `most`. */
gpublur_status apply_as_stream(gpublur_context *context, const gpublur_filter *filter,
                               const gpublur_image *input, const gpublur_image *output, int most);

#endif
