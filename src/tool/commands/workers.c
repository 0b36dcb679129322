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
    gpublur_context *context = workers->workers[0].context =
        gb_create_context(workers->command, workers->threads_each, error);
    const gpublur_status status = context ? gpublur_start_gpu(context) : GPUBLUR_OK;
    return status == GPUBLUR_OK ? context != NULL : gb_fail(error, status, "%s", gpublur_error(context));
}

int gb_workers_open(gb_workers *workers, const gb_command *command, int size) {
    *workers = (gb_workers){command, size, gb_max(command->job.threads / size, 1),
                            .workers = calloc((size_t)size, sizeof(gb_worker))};
    const bool is_batch = command->action == GB_ACTION_BATCH;
    gb_error error = {0};
    if (command->gpu_codec && !gb_nvjpeg_library_open(&workers->nvjpeg, command->options.device, &error)) {
        gb_say("--codec gpu is not available: %s; leave it out to use libjpeg-turbo", error.text);
        return GB_EXIT_NO_BACKEND;
    }
    const bool starts_now = (is_batch || command->kernel.path) && gb_names_a_gpu(command);
    if (!workers->workers)
        gb_fail_memory(&error);
    if (!workers->workers || (starts_now && !check_gpu(workers, &error)))
        return gb_report_job_failure(
            command, is_batch ? command->batch.folder : gb_input_name(command->job.input_path), &error);
    return command->kernel.path ? gb_try_kernel(command, workers->workers[0].context) : GB_EXIT_OK;
}

void gb_workers_close(gb_workers *workers) {
    for (int i = 0; workers->workers && i < workers->size; i++) {
        gb_nvjpeg_destroy(workers->workers[i].gpu_codec);
        gpublur_destroy(workers->workers[i].context);
    }
    free(workers->workers);
    gb_nvjpeg_library_close(&workers->nvjpeg);
}

/* More threads need more memory, so this is false if the job is still to be tried with fewer. A context that
 * is on the GPU has no use for them, though the codecs do. */
static bool run_with_more_threads(const gb_workers *workers, const gb_worker *own, const gb_file_job *job,
                                  gb_file_result *result) {
    const bool on_gpu = gb_names_a_gpu(workers->command) || job->gpu_codec;
    gpublur_context *wider =
        on_gpu ? NULL : gb_create_context(workers->command, job->threads, &(gb_error){0});
    gb_run_file_job(job, wider ? wider : own->context, result);
    gpublur_destroy(wider);
    return result->error.status != GPUBLUR_ERROR_LIMIT;
}

void gb_workers_run(gb_workers *workers, int worker, gb_file_job job, gb_file_result *result) {
    gb_worker *own = &workers->workers[worker];
    *result = (gb_file_result){0};
    if (!own->context)
        own->context = gb_create_context(workers->command, workers->threads_each, &result->error);
    if (workers->command->gpu_codec && !own->gpu_codec)
        own->gpu_codec = gb_nvjpeg_create(&workers->nvjpeg);
    job.threads = gb_max(job.threads, workers->threads_each);
    job.gpu_codec = own->gpu_codec;
    if (own->context && job.threads > workers->threads_each &&
        run_with_more_threads(workers, own, &job, result))
        return;
    job.threads = workers->threads_each;
    if (own->context)
        gb_run_file_job(&job, own->context, result);
}
