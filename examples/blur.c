/* Blurs one bright pixel.    cc blur.c $(pkg-config --cflags --libs gpublur) */
#include <gpublur.h>
#include <stdio.h>

int main(void) {
    unsigned char row[] = {0, 0, 255, 0, 0}, blurred[sizeof row];

    gpublur_image input = GPUBLUR_IMAGE_INIT;
    input.width = sizeof row;
    input.height = input.channels = 1;
    input.pixels = row;
    gpublur_image output = input;
    output.pixels = blurred;
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    filter.radius = 1;

    gpublur_context *context;
    gpublur_status status = gpublur_create(NULL, &context);
    if (status == GPUBLUR_OK)
        status = gpublur_apply(context, &filter, &input, &output);
    if (status == GPUBLUR_OK)
        printf("%d %d %d\n", blurred[0], blurred[1], blurred[2]); /* 14 62 102 */
    else
        fprintf(stderr, "%s\n", context ? gpublur_error(context) : gpublur_status_text(status));
    gpublur_destroy(context);
    return status != GPUBLUR_OK;
}
