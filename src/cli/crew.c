#include "cli/crew.h"

#include <stdlib.h>

#include "cli/kernel_file.h"
#include "cli/messages.h"
#include "cli/outcome.h"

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
static bool check_gpu(gb_crew *crew, gb_error *error) {
    gpublur_context *context = crew->workers[0].context =
        gb_create_context(crew->command, crew->threads_each, error);
    const gpublur_status status = context ? gpublur_start_gpu(context) : GPUBLUR_OK;
    return status == GPUBLUR_OK ? context != NULL : gb_fail(error, status, "%s", gpublur_error(context));
}

int gb_crew_open(gb_crew *crew, const gb_command *command, int size) {
    *crew = (gb_crew){command, size, gb_max(command->job.threads / size, 1),
                      .workers = calloc((size_t)size, sizeof(gb_worker))};
    const bool is_batch = command->action == GB_ACTION_BATCH;
    gb_error error = {0};
    if (command->gpu_codec && !gb_nvjpeg_library_open(&crew->nvjpeg, command->options.device, &error)) {
        gb_say("--codec gpu is not available: %s; leave it out to use libjpeg-turbo", error.text);
        return GB_EXIT_NO_BACKEND;
    }
    const bool starts_now =
        (is_batch || command->kernel.path) && command->options.backend == GPUBLUR_BACKEND_CUDA;
    if (!crew->workers)
        gb_fail_memory(&error);
    if (!crew->workers || (starts_now && !check_gpu(crew, &error)))
        return gb_report_job_failure(
            command, is_batch ? command->batch.folder : gb_input_name(command->job.input_path), &error);
    return command->kernel.path ? gb_try_kernel(command, crew->workers[0].context) : GB_EXIT_OK;
}

void gb_crew_close(gb_crew *crew) {
    for (int i = 0; crew->workers && i < crew->size; i++) {
        gb_nvjpeg_destroy(crew->workers[i].gpu_codec);
        gpublur_destroy(crew->workers[i].context);
    }
    free(crew->workers);
    gb_nvjpeg_library_close(&crew->nvjpeg);
}

/* More threads need more memory, so this is false if the job is still to be tried with fewer. A context that
 * is on the GPU has no use for them, though the codecs do. */
static bool run_with_more_threads(const gb_crew *crew, const gb_worker *own, const gb_file_job *job,
                                  gb_file_result *result) {
    const bool on_gpu = crew->command->options.backend == GPUBLUR_BACKEND_CUDA || job->gpu_codec;
    gpublur_context *wider = on_gpu ? NULL : gb_create_context(crew->command, job->threads, &(gb_error){0});
    gb_run_file_job(job, wider ? wider : own->context, result);
    gpublur_destroy(wider);
    return result->error.status != GPUBLUR_ERROR_LIMIT;
}

void gb_crew_run(gb_crew *crew, int worker, gb_file_job job, gb_file_result *result) {
    gb_worker *own = &crew->workers[worker];
    *result = (gb_file_result){0};
    if (!own->context)
        own->context = gb_create_context(crew->command, crew->threads_each, &result->error);
    if (crew->command->gpu_codec && !own->gpu_codec)
        own->gpu_codec = gb_nvjpeg_create(&crew->nvjpeg);
    job.threads = gb_max(job.threads, crew->threads_each);
    job.gpu_codec = own->gpu_codec;
    if (own->context && job.threads > crew->threads_each && run_with_more_threads(crew, own, &job, result))
        return;
    job.threads = crew->threads_each;
    if (own->context)
        gb_run_file_job(&job, own->context, result);
}
