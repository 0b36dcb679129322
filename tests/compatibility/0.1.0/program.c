/* A program written for release 0.1.0, built with that release's header and run with today's library. It uses
 * every function, and is never to be changed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpublur.h"

#define CHECK(condition)                                                                                     \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static unsigned char in[4] = {0, 30, 90, 240}, out[4];

static gpublur_image column_of(void *pixels) {
    gpublur_image image = GPUBLUR_IMAGE_INIT;
    image.pixels = pixels;
    image.width = image.channels = 1;
    image.height = 4;
    return image;
}

static int gives(gpublur_context *context, const gpublur_filter *filter, const char *expected) {
    const gpublur_image from = column_of(in), to = column_of(out);
    return gpublur_apply(context, filter, &from, &to) == GPUBLUR_OK && memcmp(out, expected, sizeof out) == 0;
}

static void use_filters(gpublur_context *context) {
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    CHECK(gives(context, &filter, "\x00\x1e\x5a\xf0"));
    filter.kind = GPUBLUR_BOX;
    filter.radius = 1;
    CHECK(gives(context, &filter, "\x0a\x28\x78\xbe"));
    filter.edge = GPUBLUR_EDGE_WRAP;
    CHECK(gives(context, &filter, "\x5a\x28\x78\x6e"));
    filter.kind = GPUBLUR_MEDIAN;
    CHECK(gives(context, &filter, "\x1e\x1e\x5a\x5a"));

    const gpublur_region region = {0, 1, 1, 2, 0};
    gpublur_selection selection = GPUBLUR_SELECTION_INIT;
    selection.regions = &region;
    selection.region_count = 1;
    filter.selection = &selection;
    filter.kind = GPUBLUR_REDACT;
    filter.flags = GPUBLUR_USE_COLOR;
    filter.color[0] = 1;
    CHECK(gives(context, &filter, "\x00\xff\xff\xf0"));
    selection.flags = GPUBLUR_INVERT;
    CHECK(gives(context, &filter, "\xff\x1e\x5a\xff"));

    filter.edge = 99;
    CHECK(gpublur_apply(context, &filter, NULL, NULL) == GPUBLUR_ERROR_INVALID && gpublur_error(context)[0]);
}

static void use_a_stream(gpublur_context *context) {
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    filter.kind = GPUBLUR_PIXELATE;
    filter.radius = 2;
    const gpublur_image shape = column_of(NULL);
    gpublur_stream *stream;
    CHECK(gpublur_stream_open(context, &filter, &shape, &shape, &stream) == GPUBLUR_OK);
    CHECK(gpublur_stream_band_rows(stream) > 0);
    for (uint32_t pushed = 0, pulled = 0, count; pulled < 4; pulled += count) {
        CHECK(gpublur_stream_push(stream, in + pushed, 0, 4 - pushed, &count) == GPUBLUR_OK);
        pushed += count;
        CHECK(gpublur_stream_pull(stream, out + pulled, 0, 4 - pulled, &count) == GPUBLUR_OK);
    }
    gpublur_stream_close(stream);
    CHECK(memcmp(out, "\x0f\x0f\xa5\xa5", sizeof out) == 0);

    gpublur_report reports[2] = {GPUBLUR_REPORT_INIT, GPUBLUR_REPORT_INIT};
    CHECK(gpublur_get_report(context, reports) == GPUBLUR_OK);
    CHECK(reports[0].cpu_rows == 4 && reports[0].gpu_rows == 0 && reports[0].cpu_name[0] &&
          reports[0].memory_bytes);
    CHECK(reports[1].struct_size == sizeof(gpublur_report)); /* nothing was written past the old struct */
}

int main(void) {
    gpublur_options options = GPUBLUR_OPTIONS_INIT;
    options.backend = GPUBLUR_BACKEND_CPU;
    options.threads = 2;
    options.disable = GPUBLUR_DISABLE_AVX512;
    gpublur_context *context;
    CHECK(gpublur_version()[0] && gpublur_status_text(GPUBLUR_ERROR_LIMIT)[0]);
    CHECK(gpublur_create(&options, &context) == GPUBLUR_OK && gpublur_start_gpu(context) == GPUBLUR_OK);
    use_filters(context);
    use_a_stream(context);
    gpublur_destroy(context);
    return 0;
}
