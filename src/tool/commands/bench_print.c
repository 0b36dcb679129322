/* The two forms of --bench's report. */
#include <math.h>

#include "lib/internal.h"
#include "tool/cli/messages.h"
#include "tool/commands/bench.h"

static const char *const TYPE_NAMES[] = {
    [GPUBLUR_U8] = "8-bit", [GPUBLUR_U16] = "16-bit", [GPUBLUR_F32] = "float"};
static const char *const CHANNEL_NAMES[] = {NULL, "grey", "grey+alpha", "RGB", "RGBA"};

/* A clock can read 0 for a tiny image, and JSON has no infinity. */
static double per_ms(double amount, double ms) {
    return amount / fmax(ms, 1e-6);
}

static double megapixels_per_second(const gb_bench_result *result, double ms) {
    return per_ms((double)result->image.width * result->image.height / 1e3, ms);
}

static double total_ms(const gb_bench_row *row) {
    return row->upload_ms + row->kernel_ms + row->download_ms;
}

static double radius_y(const gpublur_filter *filter) {
    return filter->flags & GPUBLUR_USE_RADIUS_Y ? filter->radius_y : filter->radius;
}

static void print_table_row(const gb_bench_result *result, const gb_bench_row *row) {
    printf("%-7s", row->backend->name);
    if (row->error.status) {
        printf("  not available: %s\n", row->error.text);
        return;
    }
    if (!row->backend->is_gpu)
        printf(" %8s %8s %8.3f %8s", "-", "-", row->kernel_ms, "-");
    else
        printf(" %8.1f %8.3f %8.3f %8.3f", row->startup_ms, row->upload_ms, row->kernel_ms, row->download_ms);
    printf(" %8.0f %8.0f %6.2fx  %s\n", megapixels_per_second(result, row->kernel_ms),
           megapixels_per_second(result, total_ms(row)), per_ms(row->kernel_ms, row->copy_ms), row->device);
}

void gb_bench_print_table(const gb_bench_result *result) {
    const gpublur_image *image = &result->image;
    printf("%ux%u %s %s%s, %s of radius %g", image->width, image->height, TYPE_NAMES[image->type],
           CHANNEL_NAMES[image->channels], result->input ? "" : " noise",
           gb_filter_kind_of(result->filter.kind)->name, result->filter.radius);
    if (radius_y(&result->filter) != result->filter.radius)
        printf(" by %g", radius_y(&result->filter));
    puts("\n\n        ------------ milliseconds --------- -- megapixels/s - kernel\n"
         "backend start-up   upload   kernel download   kernel  overall  /copy  device");
    for (int i = 0; i < result->row_count; i++)
        print_table_row(result, &result->rows[i]);
    if (result->compared)
        printf("\nThe backends gave %s bytes.\n", result->identical ? "the same" : "DIFFERENT");
}

static void print_json_row(const gb_bench_result *result, const gb_bench_row *row) {
    printf("{\"backend\":\"%s\",\"available\":%s", row->backend->name,
           row->error.status ? "false,\"reason\":" : "true,\"device\":");
    gb_print_json_string(stdout, row->error.status ? row->error.text : row->device);
    if (!row->error.status) {
        printf(",\"ms\":{\"startup\":%.4f,\"upload\":%.4f,\"kernel\":%.4f,\"download\":%.4f,\"copy\":%.4f}",
               row->startup_ms, row->upload_ms, row->kernel_ms, row->download_ms, row->copy_ms);
        printf(",\"megapixels_per_second\":{\"kernel\":%.1f,\"overall\":%.1f},\"ratio_to_copy\":%.3f",
               megapixels_per_second(result, row->kernel_ms), megapixels_per_second(result, total_ms(row)),
               per_ms(row->kernel_ms, row->copy_ms));
    }
    putchar('}');
}

void gb_bench_print_json(const gb_bench_result *result) {
    const gpublur_image *image = &result->image;
    fputs("{\"input\":", stdout);
    if (result->input)
        gb_print_json_string(stdout, result->input);
    else
        fputs("null", stdout);
    printf(",\"width\":%u,\"height\":%u,\"channels\":%u,\"type\":\"%s\",\"filter\":\"%s\",\"radius\":%g,"
           "\"radius_y\":%g,\"backends\":[",
           image->width, image->height, image->channels, TYPE_NAMES[image->type],
           gb_filter_kind_of(result->filter.kind)->name, result->filter.radius, radius_y(&result->filter));
    for (int i = 0; i < result->row_count; i++) {
        fputs(i > 0 ? "," : "", stdout);
        print_json_row(result, &result->rows[i]);
    }
    printf("],\"identical\":%s}\n", !result->compared ? "null" : result->identical ? "true" : "false");
}
