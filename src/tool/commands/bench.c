/* --bench: times one filter on each backend. */
#include "tool/commands/bench.h"

#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "tool/cli/messages.h"
#include "tool/commands/actions.h"
#include "tool/commands/workers.h"

enum {
    NOISE_WIDTH = 3840,
    NOISE_HEIGHT = 2160,
    MIN_RUNS = 3,
    MAX_RUNS = 21,
    BUDGET_MS = 1000
};

typedef struct images {
    gpublur_image format, result_format;
    size_t bytes; /* of the larger */
    gb_stored_steps steps;
    gb_buffer input, outputs[2];
} images;

static bool reserve_images(images *im, const gb_picture *picture, size_t other_bytes,
                           const gb_command *command, gb_error *error) {
    gb_sized_steps sized;
    if (!gb_size_steps(&sized, &command->job.steps, picture->width, picture->height, GB_STILL,
                       &command->job.read, error) ||
        !gb_store_steps(&im->steps, &command->job.steps, &sized, picture, error))
        return false;
    const gb_picture result = gb_picture_at_step(&sized, picture, sized.count);
    im->format = gb_describe(picture);
    im->result_format = gb_describe(&result);
    im->bytes = gb_max_size(gb_picture_bytes(picture), gb_picture_bytes(&result));
    if (3 * im->bytes + other_bytes > command->job.read.max_memory)
        return gb_fail(error, GPUBLUR_ERROR_LIMIT,
                       "three copies of it would pass the memory limit; raise --max-memory");
    return gb_buffer_reserve(&im->input, im->bytes, error) &&
           gb_buffer_reserve(&im->outputs[0], im->bytes, error) &&
           gb_buffer_reserve(&im->outputs[1], im->bytes, error);
}

/* Opaque RGBA. Blank pixels would flatter the hardware. */
static bool make_noise(images *im, const gb_command *command, gb_error *error) {
    if (!reserve_images(im, &(gb_picture){.width = NOISE_WIDTH, .height = NOISE_HEIGHT, .channels = 4}, 0,
                        command, error))
        return false;
    uint64_t state = 1;
    for (size_t i = 0; i < im->bytes; i += 4) {
        state = state * 6364136223846793005U + 1; /* Knuth's, whose high bits are the good ones */
        memcpy(im->input.data + i, &(uint64_t){state >> 40}, 3);
        im->input.data[i + 3] = UINT8_MAX;
    }
    return true;
}

static bool load_file(images *im, const gb_command *command, gb_error *error) {
    gb_source source;
    const bool loaded =
        gb_source_open(&source, command->job.input_path, error) &&
        gb_source_read_header(&source, &command->job.read) &&
        gb_source_prepare(&source, (gb_preparation){.turn_upright = true, .straighten_alpha = true}) &&
        reserve_images(im, &source.picture, gb_source_memory_needed(&source), command, error) &&
        gb_source_read(&source, im->input.data, source.picture.height);
    gb_source_close(&source);
    return loaded;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* Run 0 warms up. */
static bool time_filter(gb_bench_row *row, gpublur_context *context, const gpublur_filter *filter,
                        const images *im, void *pixels) {
    gpublur_image input = im->format, output = filter == im->steps.filters ? im->result_format : im->format;
    input.pixels = im->input.data;
    output.pixels = pixels;
    double upload[MAX_RUNS + 1], kernel[MAX_RUNS + 1], download[MAX_RUNS + 1];
    gpublur_report report = GPUBLUR_REPORT_INIT;
    const double start = gb_now_ms();
    int run = 0;
    for (; run <= MIN_RUNS || (run <= MAX_RUNS && gb_now_ms() - start < BUDGET_MS); run++) {
        const gpublur_status status = gpublur_apply(context, filter, &input, &output);
        if (status != GPUBLUR_OK)
            return gb_fail(&row->error, status, "%s", gpublur_error(context));
        gpublur_get_report(context, &report);
        upload[run] = report.upload_ms;
        kernel[run] = report.kernel_ms;
        download[run] = report.download_ms;
    }
    snprintf(row->device, sizeof row->device, "%s", row->backend->is_gpu ? report.gpu_name : report.cpu_name);
    row->startup_ms = report.startup_ms;
    row->upload_ms = median(upload + 1, run - 1);
    row->kernel_ms = median(kernel + 1, run - 1);
    row->download_ms = median(download + 1, run - 1);
    return true;
}

static void measure(gb_bench_row *row, const gb_command *command, const images *im, void *output) {
    static const gpublur_filter copy = GPUBLUR_FILTER_INIT; /* a radius of 0 */
    gb_command on_backend = *command;
    on_backend.options.backend = (int32_t)row->backend->id;
    gpublur_context *context = gb_create_context(&on_backend, command->job.threads, &row->error);
    if (context && time_filter(row, context, &copy, im, output)) {
        row->copy_ms = row->kernel_ms;
        time_filter(row, context, im->steps.filters, im, output);
    }
    gpublur_destroy(context);
}

/* -b gpu stands for the first that opens. */
static int find_wanted(const gb_command *command, gb_error *error) {
    if (command->options.backend != GPUBLUR_BACKEND_GPU)
        return command->options.backend;
    gb_open_backend gpu = gb_open_gpu(&command->options, error);
    const int id = gpu.instance ? (int)gpu.backend->id : GPUBLUR_BACKEND_GPU;
    gb_close_backend(&gpu);
    return id;
}

/* With no backend named, a missing GPU is a line in the table and no failure. */
static int compare_backends(const gb_command *command, const images *im, const char *name) {
    gb_error error = {0};
    const int wanted = find_wanted(command, &error);
    if (error.status)
        return gb_report_backend_failure(command->options.backend, name, &error);
    gb_bench_result result = {.input = command->job.input_path,
                              .image = im->format,
                              .filter = im->steps.filters[0],
                              .identical = true};
    for (const gb_backend *const *backend = gb_backends; *backend; backend++) {
        if (wanted != GPUBLUR_BACKEND_AUTO && wanted != (int)(*backend)->id)
            continue;
        const bool is_first = result.row_count == 0;
        gb_bench_row *row = &result.rows[result.row_count++];
        row->backend = *backend;
        measure(row, command, im, im->outputs[!is_first].data);
        if (row->error.status &&
            (row->error.status != GPUBLUR_ERROR_UNAVAILABLE || wanted != GPUBLUR_BACKEND_AUTO))
            return gb_report_backend_failure((*backend)->id, name, &row->error);
        if (is_first || row->error.status)
            continue;
        result.compared = true;
        result.identical &=
            memcmp(im->outputs[0].data, im->outputs[1].data,
                   (size_t)im->result_format.width * im->result_format.height * im->format.channels
                       << im->format.type) == 0;
    }
    (command->json ? gb_bench_print_json : gb_bench_print_table)(&result);
    const bool must_agree = result.compared && im->format.type != GPUBLUR_F32;
    return must_agree && !result.identical ? GB_EXIT_FAILED : gb_finish_printing();
}

int gb_bench(const gb_command *command) {
    const char *path = command->job.input_path, *name = path ? gb_input_name(path) : "the test image";
    images im = {0};
    gb_error error = {0};
    const bool loaded = path ? load_file(&im, command, &error) : make_noise(&im, command, &error);
    const int status = loaded ? compare_backends(command, &im, name) : gb_report_failure(name, &error);
    gb_buffer_free(&im.input);
    gb_stored_steps_free(&im.steps);
    gb_buffer_free(&im.outputs[0]);
    gb_buffer_free(&im.outputs[1]);
    return status;
}
