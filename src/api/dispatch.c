#include "api/dispatch.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"

bool gb_dispatcher_init(gb_dispatcher *dispatcher, const gpublur_options *options) {
    *dispatcher =
        (gb_dispatcher){.options = *options, .cpu = gb_cpu_create((int)options->threads, options->disable)};
    return dispatcher->cpu != NULL;
}

void gb_dispatcher_free(gb_dispatcher *dispatcher) {
    if (dispatcher->starter.running)
        dispatcher->gpu = gb_gpu_starter_collect(&dispatcher->starter, &dispatcher->gpu_failure);
    gb_gpu_close(dispatcher->gpu);
    gb_cpu_destroy(dispatcher->cpu);
    gb_plan_release(dispatcher->plan);
}

void gb_dispatcher_leave_parent(gb_dispatcher *dispatcher) {
    gb_pool_restart(gb_cpu_pool(dispatcher->cpu));
    dispatcher->gpu_is_parents |= dispatcher->gpu || dispatcher->starter.running;
    dispatcher->gpu = NULL;
    dispatcher->starter.running = false;
    if (dispatcher->gpu_is_parents)
        gb_dispatcher_start_gpu(dispatcher, &dispatcher->gpu_failure);
}

bool gb_dispatcher_start_gpu(gb_dispatcher *dispatcher, gb_error *error) {
    if (dispatcher->gpu_is_parents)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "a forked process cannot use the GPU that its parent started; spawn it instead");
    if (dispatcher->starter.running)
        dispatcher->gpu = gb_gpu_starter_collect(&dispatcher->starter, error);
    else if (!dispatcher->gpu)
        dispatcher->gpu = gb_gpu_open(dispatcher->options.device, dispatcher->options.disable, error);
    return dispatcher->gpu != NULL;
}

/* What one stage of some work reads and writes, counted as a share of the stage's whole image. */
static double megabytes(const gb_stage *stage, int rows) {
    const double whole = (double)gb_source_row_bytes(stage) * stage->source_height +
                         (double)gb_target_row_bytes(stage) * stage->height;
    return whole * rows / stage->height / 1e6;
}

static double work_megabytes(const gb_work *work) {
    double total = 0;
    for (int i = work->stages.first; i < work->stages.end; i++)
        total += megabytes(&work->plan->stages[i], gb_span_size(gb_work_rows(work, i + 1)));
    return total;
}

void gb_dispatcher_clear_account(gb_dispatcher *dispatcher) {
    dispatcher->timing = (gb_timing){0};
    dispatcher->cpu_rows = dispatcher->gpu_rows = 0;
    dispatcher->on_device = false;
    dispatcher->progress.done = 0;
    dispatcher->plan_share = 1;
}

/* Byte for byte. Sizes may differ as in a batch, and radii as between the planes of a video. */
static bool costs_alike(const gb_request *a, const gb_request *b) {
    return a->kind == b->kind && a->passes == b->passes && a->linear == b->linear &&
           a->input_type == b->input_type && a->output_type == b->output_type;
}

/* A single band of such a plan can take the CPU longer than the start does. */
static void wait_for_gpu_if_slow(gb_dispatcher *dispatcher) {
    const double cpu_ms = dispatcher->plan->least_cpu_ms / dispatcher->options.threads;
    if (!dispatcher->gpu_failure.status && gb_pace_outlasts_start(cpu_ms) &&
        gb_dispatcher_start_gpu(dispatcher, &dispatcher->gpu_failure))
        dispatcher->pace.cpu = (gb_rate){cpu_ms, dispatcher->remaining_megabytes};
}

bool gb_dispatcher_begin_job(gb_dispatcher *dispatcher, gb_plan *plan, gb_error *error) {
    if (plan->request.user_source && dispatcher->options.backend != GPUBLUR_BACKEND_CUDA)
        return gb_fail(error, GPUBLUR_ERROR_INVALID, "a kernel needs a context with GPUBLUR_BACKEND_CUDA");
    if (!dispatcher->plan || !costs_alike(&plan->request, &dispatcher->plan->request))
        dispatcher->pace = (gb_pace){0};
    gb_plan_retain(plan);
    gb_plan_release(dispatcher->plan);
    dispatcher->plan = plan;
    const gb_work everything = {
        .plan = plan, .stages = {0, plan->stage_count}, .target.rows = {0, plan->request.height}};
    dispatcher->remaining_megabytes = work_megabytes(&everything);
    dispatcher->expected_megabytes = dispatcher->pace.cpu.megabytes;
    if (dispatcher->options.backend == GPUBLUR_BACKEND_AUTO)
        wait_for_gpu_if_slow(dispatcher);
    return dispatcher->options.backend != GPUBLUR_BACKEND_CUDA || gb_dispatcher_start_gpu(dispatcher, error);
}

gb_gpu *gb_dispatcher_chosen_gpu(gb_dispatcher *dispatcher) {
    if (dispatcher->options.backend != GPUBLUR_BACKEND_AUTO)
        return dispatcher->gpu;
    if (gb_gpu_starter_is_ready(&dispatcher->starter))
        gb_dispatcher_start_gpu(dispatcher, &dispatcher->gpu_failure);
    return !dispatcher->gpu_failure.status && gb_pace_favours_gpu(&dispatcher->pace) ? dispatcher->gpu : NULL;
}

static bool run(gb_dispatcher *dispatcher, const gb_work *work, bool on_gpu, gb_error *error) {
    const double start = gb_now_ms() - (on_gpu ? gb_gpu_startup_ms(dispatcher->gpu) : 0);
    if (on_gpu ? !gb_gpu_run(dispatcher->gpu, work, &dispatcher->timing, error)
               : !gb_cpu_run(dispatcher->cpu, work, &dispatcher->timing, error))
        return false;
    const double done = work_megabytes(work);
    dispatcher->remaining_megabytes -= done;
    if (work->place != GB_DEVICE_MEMORY) {
        gb_rate *rate = on_gpu ? &dispatcher->pace.gpu : &dispatcher->pace.cpu;
        rate->ms += gb_now_ms() - (on_gpu ? gb_gpu_startup_ms(dispatcher->gpu) : 0) - start;
        rate->megabytes += done;
    }
    if (work->stages.end == work->plan->stage_count)
        *(on_gpu ? &dispatcher->gpu_rows : &dispatcher->cpu_rows) +=
            (uint64_t)gb_span_size(work->target.rows);
    return true;
}

static void consider_starting_gpu(gb_dispatcher *dispatcher) {
    if (dispatcher->gpu || dispatcher->starter.running || dispatcher->gpu_failure.status ||
        !gb_pace_repays_start(&dispatcher->pace,
                              fmax(dispatcher->remaining_megabytes, dispatcher->expected_megabytes)))
        return;
    if (!gb_gpu_starter_begin(&dispatcher->starter, &dispatcher->options, dispatcher->plan))
        gb_error_set(&dispatcher->gpu_failure, GPUBLUR_ERROR_UNAVAILABLE, "no thread was free to start it");
}

/* Work leaves its source as it was, so the CPU can redo whatever the GPU gives up on. */
static bool run_wherever_faster(gb_dispatcher *dispatcher, const gb_work *work, gb_error *error) {
    if (gb_dispatcher_chosen_gpu(dispatcher) && run(dispatcher, work, true, &dispatcher->gpu_failure))
        return true;
    if (!run(dispatcher, work, false, error))
        return false;
    consider_starting_gpu(dispatcher);
    return true;
}

static bool run_on_backend(gb_dispatcher *dispatcher, const gb_work *work, gb_error *error) {
    const int backend = dispatcher->options.backend;
    dispatcher->on_device = work->place == GB_DEVICE_MEMORY;
    if (dispatcher->on_device && backend == GPUBLUR_BACKEND_CPU)
        return gb_fail(error, GPUBLUR_ERROR_INVALID, "the CPU backend cannot reach device memory");
    if (dispatcher->on_device || backend == GPUBLUR_BACKEND_CUDA)
        return gb_dispatcher_start_gpu(dispatcher, error) && run(dispatcher, work, true, error);
    return backend == GPUBLUR_BACKEND_CPU ? run(dispatcher, work, false, error)
                                          : run_wherever_faster(dispatcher, work, error);
}

/* Over all of a plan's work, these add up to 1. */
static double share_of_plan(const gb_work *work) {
    const gb_plan *plan = work->plan;
    return gb_stages_cost(plan, work->stages) / gb_stages_cost(plan, (gb_span){0, plan->stage_count}) *
           gb_span_size(work->target.rows) / plan->stages[work->stages.end - 1].height;
}

bool gb_dispatch(gb_dispatcher *dispatcher, gb_work work, gb_error *error) {
    gb_job_progress *progress = &dispatcher->progress;
    progress->running = progress->callback ? dispatcher->plan_share * share_of_plan(&work) : 0;
    work.progress = progress;
    if (!run_on_backend(dispatcher, &work, error))
        return false;
    gb_report_progress(progress, 1);
    progress->done += progress->running;
    return true;
}

static const char *explain(gb_dispatcher *dispatcher) {
    if (dispatcher->options.backend != GPUBLUR_BACKEND_AUTO)
        return "it was asked for";
    if (dispatcher->on_device)
        return "the pixels are in device memory";
    if (dispatcher->gpu_failure.status) {
        snprintf(dispatcher->reason, sizeof dispatcher->reason, "the CPU took over from the GPU: %s",
                 dispatcher->gpu_failure.text);
        return dispatcher->reason;
    }
    if (dispatcher->gpu_rows > 0 && dispatcher->cpu_rows == 0)
        return "the CPU would take longer";
    if (dispatcher->gpu_rows > 0)
        return gb_pace_favours_gpu(&dispatcher->pace)
                   ? "the CPU began, and the GPU was faster once it was ready"
                   : "the GPU was tried, and its copies took longer than the CPU's filtering";
    if (dispatcher->starter.running)
        return "the CPU finished before the GPU was ready";
    return dispatcher->gpu ? "the GPU's copies would take longer than the CPU's filtering"
                           : "the GPU would not make up for the time that it takes to start";
}

gpublur_report gb_dispatcher_report(gb_dispatcher *dispatcher) {
    return (gpublur_report){.cpu_name = gb_cpu_name(dispatcher->cpu),
                            .gpu_name = dispatcher->gpu ? gb_gpu_name(dispatcher->gpu) : "",
                            .reason = explain(dispatcher),
                            .cpu_rows = dispatcher->cpu_rows,
                            .gpu_rows = dispatcher->gpu_rows,
                            .startup_ms = dispatcher->gpu ? gb_gpu_startup_ms(dispatcher->gpu) : 0,
                            .upload_ms = dispatcher->timing.upload_ms,
                            .kernel_ms = dispatcher->timing.kernel_ms,
                            .download_ms = dispatcher->timing.download_ms};
}
