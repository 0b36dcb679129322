#include "tool/commands/workers.h"

#include <stdlib.h>

#include "tool/cli/messages.h"
#include "tool/commands/kernel_file.h"
#include "tool/commands/outcome.h"

gpublur_context *gb_create_context(const gb_command *command, int threads, gb_error *error) {
    gpublur_options options = command->options;
    options.threads = (uint32_t)threads;
    options.max_memory = command->job.read.max_memory;
    gpublur_context *context;
    const gpublur_status status = gpublur_create(&options, &context);
    if (status != GPUBLUR_OK)
        gb_error_set(error, status, "%s", gpublur_status_text(status));
    return context;
}

/* For one image the job itself finds out, once it has seen that the input is one. */
static bool check_gpu(gb_workers *workers, gb_error *error) {
    gpublur_context *context = workers->contexts[0] =
        gb_create_context(workers->command, workers->threads_each, error);
    const gpublur_status status = context ? gpublur_start_gpu(context) : GPUBLUR_OK;
    return status == GPUBLUR_OK ? context != NULL : gb_fail(error, status, "%s", gpublur_error(context));
}

int gb_workers_open(gb_workers *workers, const gb_command *command, int size) {
    *workers = (gb_workers){command, size, gb_max(command->job.threads / size, 1),
                            .contexts = calloc((size_t)size, sizeof(gpublur_context *))};
    const bool is_batch = command->action == GB_ACTION_BATCH;
    gb_error error = {0};
    workers->gpu_codec = command->gpu_codec ? gb_gpu_codec_open(command->options, &error) : NULL;
    if (error.status) {
        gb_say("--codec gpu is not available: %s; leave it out to use libjpeg-turbo", error.text);
        return GB_EXIT_NO_BACKEND;
    }
    const bool starts_now = (is_batch || command->kernel.path) && gb_names_a_gpu(command);
    if (!workers->contexts)
        gb_fail_memory(&error);
    if (!workers->contexts || (starts_now && !check_gpu(workers, &error)))
        return gb_report_job_failure(
            command, is_batch ? command->batch.folder : gb_input_name(command->job.input_path), &error);
    return command->kernel.path ? gb_try_kernel(command, workers->contexts[0]) : GB_EXIT_OK;
}

void gb_workers_close(gb_workers *workers) {
    for (int i = 0; workers->contexts && i < workers->size; i++)
        gpublur_destroy(workers->contexts[i]);
    free(workers->contexts);
    gb_gpu_codec_close(workers->gpu_codec);
}

/* More threads need more memory, so this is false if the job is still to be tried with fewer. A context that
 * is on the GPU has no use for them, though the codecs do. */
static bool run_with_more_threads(const gb_workers *workers, gpublur_context *own, const gb_file_job *job,
                                  gb_file_result *result) {
    const bool on_gpu = gb_names_a_gpu(workers->command);
    gpublur_context *wider =
        on_gpu ? NULL : gb_create_context(workers->command, job->threads, &(gb_error){0});
    gb_run_file_job(job, wider ? wider : own, result);
    gpublur_destroy(wider);
    return result->error.status != GPUBLUR_ERROR_LIMIT;
}

void gb_workers_run(gb_workers *workers, int worker, gb_file_job job, gb_file_result *result) {
    *result = (gb_file_result){0};
    if (!workers->contexts[worker])
        workers->contexts[worker] =
            gb_create_context(workers->command, workers->threads_each, &result->error);
    gpublur_context *own = workers->contexts[worker];
    job.threads = gb_max(job.threads, workers->threads_each);
    job.gpu_codec = workers->gpu_codec;
    if (!own || (job.threads > workers->threads_each && run_with_more_threads(workers, own, &job, result)))
        return;
    job.threads = workers->threads_each;
    gb_run_file_job(&job, own, result);
}
