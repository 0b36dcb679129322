#include "support/reference_resize.h"

#include <math.h>
#include <string.h>

static double kernel(int method, double x) {
    x = fabs(x);
    if (method == GPUBLUR_LANCZOS)
        return x < 1e-9 ? 1 : x < 3 ? 3 * sin(M_PI * x) * sin(M_PI * x / 3) / (M_PI * M_PI * x * x) : 0;
    if (method == GPUBLUR_CUBIC)
        return x < 1   ? 1.5 * pow(x, 3) - 2.5 * x * x + 1
               : x < 2 ? -0.5 * pow(x, 3) + 2.5 * x * x - 4 * x + 2
                       : 0;
    return fmax(1 - x, 0);
}

/* The output covers the source from `from` to `to`. */
static double weight(int method, double from, double to, int pixel) {
    if (method == GPUBLUR_AREA)
        return fmax(fmin(to, pixel + 1) - fmax(from, pixel), 0);
    if (method == GPUBLUR_NEAREST)
        return pixel == (int)floor((from + to) / 2 + 1e-9);
    return kernel(method, (pixel + 0.5 - (from + to) / 2) / fmax(to - from, 1));
}

/* Resizes the rows, and returns them as columns. They show the middle `shown` pixels. */
static true_image resize_and_turn(const true_image *in, int size, double shown, int method) {
    true_image out = new_true_image(in, in->height, size);
    for (int x = 0; x < size; x++) {
        const double from = (in->width - shown) / 2 + x * shown / size, to = from + shown / size;
        double total = 0;
        for (int i = 0; i < in->width; i++)
            total += weight(method, from, to, i);
        for (int i = 0; i < in->width; i++) {
            const double share = weight(method, from, to, i) / total;
            for (int k = 0; share != 0 && k < in->height * in->channels; k++)
                true_pixel(&out, k / in->channels, x)[k % in->channels] +=
                    share * true_pixel(in, i, k / in->channels)[k % in->channels];
        }
    }
    return out;
}

true_image true_resize(const true_image *image, const gpublur_filter *filter) {
    const double across = (double)filter->width / image->width, down = (double)filter->height / image->height;
    const bool has_both = filter->width && filter->height,
               is_exact = has_both && filter->fit != GPUBLUR_CONTAIN;
    const double scale = has_both         ? fmin(across, down)
                         : filter->width  ? across
                         : filter->height ? down
                                          : filter->scale;
    const int width = is_exact ? (int)filter->width : (int)fmax(round(image->width * scale), 1),
              height = is_exact ? (int)filter->height : (int)fmax(round(image->height * scale), 1);
    const bool crops = has_both && filter->fit == GPUBLUR_COVER;
    const true_image turned =
        resize_and_turn(image, width, crops ? width / fmax(across, down) : image->width, filter->method);
    const true_image result =
        resize_and_turn(&turned, height, crops ? height / fmax(across, down) : image->height, filter->method);
    free(turned.values);
    return result;
}

true_image with_border(const true_image *image, int across, int down) {
    const true_image larger = new_true_image(image, image->width + 2 * across, image->height + 2 * down);
    for (int y = 0; y < image->height; y++)
        memcpy(true_pixel(&larger, across, down + y), true_pixel(image, 0, y),
               sizeof(double) * image->width * image->channels);
    return larger;
}
