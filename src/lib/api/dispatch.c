#include "lib/api/dispatch.h"

#include <math.h>
#include <stdio.h>

#include "os/clock.h"

/* Slow work is cut into slices of about this long on the CPU, so that it can move to a GPU midway. */
static const double SLICE_MS = 25;

bool gb_dispatcher_init(gb_dispatcher *dispatcher, const gpublur_options *options) {
    *dispatcher = (gb_dispatcher){.options = *options, .cpu = gb_cpu_backend.open(options, &(gb_error){0})};
    return dispatcher->cpu != NULL;
}

void gb_dispatcher_free(gb_dispatcher *dispatcher) {
    if (dispatcher->starter.running)
        dispatcher->gpu = gb_starter_collect(&dispatcher->starter, &dispatcher->gpu_failure);
    gb_close_backend(&dispatcher->gpu);
    gb_cpu_backend.close(dispatcher->cpu);
    gb_plan_release(dispatcher->plan);
}

void gb_dispatcher_leave_parent(gb_dispatcher *dispatcher) {
    gb_pool_restart(gb_cpu_pool(dispatcher->cpu));
    dispatcher->gpu_is_parents |= dispatcher->gpu.instance || dispatcher->starter.running;
    dispatcher->gpu = (gb_open_backend){0};
    dispatcher->starter.running = false;
    if (dispatcher->gpu_is_parents)
        gb_dispatcher_start_gpu(dispatcher, &dispatcher->gpu_failure);
}

bool gb_dispatcher_start_gpu(gb_dispatcher *dispatcher, gb_error *error) {
    if (dispatcher->gpu_is_parents)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "a forked process cannot use the GPU that its parent started; spawn it instead");
    if (dispatcher->starter.running)
        dispatcher->gpu = gb_starter_collect(&dispatcher->starter, error);
    else if (!dispatcher->gpu.instance)
        dispatcher->gpu = gb_open_gpu(&dispatcher->options, error);
    return dispatcher->gpu.instance != NULL;
}

bool gb_dispatcher_needs_gpu(const gb_dispatcher *dispatcher) {
    return gb_asks_for_gpu(dispatcher->options.backend);
}

static gb_description describe_gpu(const gb_dispatcher *dispatcher) {
    const gb_open_backend *gpu = &dispatcher->gpu;
    return gpu->instance ? gpu->backend->describe(gpu->instance) : (gb_description){.name = ""};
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
        total += megabytes(&work->plan->stages[i], gb_span_size(gb_work_rows(work, i)));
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

bool gb_dispatcher_begin_job(gb_dispatcher *dispatcher, gb_plan *plan, gb_error *error) {
    const gb_backend *named = gb_backend_of(dispatcher->options.backend);
    if (plan->needs_cuda && !(named && named->runs_user_kernels))
        return gb_fail(error, GPUBLUR_ERROR_INVALID, "a kernel needs a context with GPUBLUR_BACKEND_CUDA");
    if (!dispatcher->plan || !costs_alike(&plan->request, &dispatcher->plan->request))
        dispatcher->costs.cpu = dispatcher->costs.gpu = (gb_rate){0};
    gb_plan_retain(plan);
    gb_plan_release(dispatcher->plan);
    dispatcher->plan = plan;
    const gb_work everything = gb_whole_work(plan);
    dispatcher->remaining_megabytes = work_megabytes(&everything);
    dispatcher->expected_megabytes = dispatcher->costs.cpu.megabytes;
    return !gb_dispatcher_needs_gpu(dispatcher) || gb_dispatcher_start_gpu(dispatcher, error);
}

bool gb_dispatcher_chooses_gpu(gb_dispatcher *dispatcher) {
    if (dispatcher->options.backend != GPUBLUR_BACKEND_AUTO)
        return dispatcher->gpu.instance != NULL;
    if (gb_starter_is_ready(&dispatcher->starter))
        gb_dispatcher_start_gpu(dispatcher, &dispatcher->gpu_failure);
    return dispatcher->gpu.instance && !dispatcher->gpu_failure.status &&
           gb_costs_favour_gpu(&dispatcher->costs);
}

/* Loading a kernel is no part of what a piece of work costs. */
static double working_clock(const gb_dispatcher *dispatcher) {
    return gb_now_ms() - describe_gpu(dispatcher).startup_ms;
}

/* It is the caller's fault only if the backend was the caller's choice. */
static bool reaches_device_memory(const gb_dispatcher *dispatcher, const gb_backend *backend,
                                  gb_error *error) {
    return backend->reaches_device_memory ||
           gb_fail(error,
                   gb_backend_of(dispatcher->options.backend) ? GPUBLUR_ERROR_INVALID
                                                              : GPUBLUR_ERROR_UNAVAILABLE,
                   "the %s backend cannot reach device memory", backend->is_gpu ? backend->name : "CPU");
}

static bool run(gb_dispatcher *dispatcher, const gb_work *work, bool on_gpu, gb_error *error) {
    const gb_open_backend chosen =
        on_gpu ? dispatcher->gpu : (gb_open_backend){&gb_cpu_backend, dispatcher->cpu};
    const double start = working_clock(dispatcher);
    if (work->place == GB_DEVICE_MEMORY && !reaches_device_memory(dispatcher, chosen.backend, error))
        return false;
    if (!chosen.backend->run(chosen.instance, work, &dispatcher->timing, error))
        return false;
    const double done = work_megabytes(work);
    dispatcher->remaining_megabytes -= done;
    if (work->place != GB_DEVICE_MEMORY) {
        gb_rate *rate = on_gpu ? &dispatcher->costs.gpu : &dispatcher->costs.cpu;
        *rate =
            (gb_rate){rate->ms + working_clock(dispatcher) - start, rate->megabytes + done, rate->pieces + 1};
    }
    if (work->stages.end == work->plan->stage_count)
        *(on_gpu ? &dispatcher->gpu_rows : &dispatcher->cpu_rows) +=
            (uint64_t)gb_span_size(work->target.rows);
    return true;
}

static void consider_starting_gpu(gb_dispatcher *dispatcher) {
    if (dispatcher->gpu.instance || dispatcher->starter.running || dispatcher->gpu_failure.status ||
        !gb_costs_repay_start(&dispatcher->costs,
                              fmax(dispatcher->remaining_megabytes, dispatcher->expected_megabytes)))
        return;
    if (!gb_starter_begin(&dispatcher->starter, &dispatcher->options, dispatcher->plan))
        gb_error_set(&dispatcher->gpu_failure, GPUBLUR_ERROR_UNAVAILABLE, "no thread was free to start it");
}

/* Work leaves its source as it was, so the CPU can redo whatever the GPU gives up on. */
static bool run_wherever_faster(gb_dispatcher *dispatcher, const gb_work *work, gb_error *error) {
    if (gb_dispatcher_chooses_gpu(dispatcher) && run(dispatcher, work, true, &dispatcher->gpu_failure))
        return true;
    if (!run(dispatcher, work, false, error))
        return false;
    consider_starting_gpu(dispatcher);
    return true;
}

static bool run_on_backend(gb_dispatcher *dispatcher, const gb_work *work, gb_error *error) {
    const bool is_auto = dispatcher->options.backend == GPUBLUR_BACKEND_AUTO;
    dispatcher->on_device = work->place == GB_DEVICE_MEMORY;
    if (gb_dispatcher_needs_gpu(dispatcher) || (is_auto && dispatcher->on_device))
        return gb_dispatcher_start_gpu(dispatcher, error) && run(dispatcher, work, true, error);
    return is_auto ? run_wherever_faster(dispatcher, work, error) : run(dispatcher, work, false, error);
}

/* How many rows of the work to do next: all, unless it is slow and `auto` has yet to settle on a backend.
 * Until the CPU has been timed, the plan's own estimate serves to size the slices. */
static int slice_rows(const gb_dispatcher *dispatcher, const gb_work *work) {
    const gb_plan *plan = work->plan;
    const int rows = gb_span_size(work->target.rows);
    if (dispatcher->options.backend != GPUBLUR_BACKEND_AUTO || work->place == GB_DEVICE_MEMORY ||
        plan->least_cpu_ms == 0 || dispatcher->gpu_failure.status || gb_costs_know_gpu(&dispatcher->costs))
        return rows;
    const double measured = gb_costs_cpu_ms(&dispatcher->costs, work_megabytes(work));
    const double ms =
        measured > 0 ? measured
                     : plan->least_cpu_ms / dispatcher->options.threads * rows / gb_last_stage(plan)->height;
    return ms < 2 * SLICE_MS ? rows : (int)ceil(rows * SLICE_MS / ms);
}

/* Over all of a plan's work, these add up to 1. */
static double share_of_plan(const gb_work *work) {
    const gb_plan *plan = work->plan;
    return gb_stages_cost(plan, work->stages) / gb_stages_cost(plan, (gb_span){0, plan->stage_count}) *
           gb_span_size(work->target.rows) / plan->stages[work->stages.end - 1].height;
}

bool gb_dispatch(gb_dispatcher *dispatcher, gb_work work, gb_error *error) {
    gb_job_progress *progress = &dispatcher->progress;
    const gb_window whole = work.target;
    work.progress = progress;
    for (int first = whole.rows.first; first < whole.rows.end; first = work.target.rows.end) {
        work.target = gb_window_part(&whole, (gb_span){first, whole.rows.end});
        work.target.rows.end = first + slice_rows(dispatcher, &work);
        progress->running = progress->callback ? dispatcher->plan_share * share_of_plan(&work) : 0;
        if (!run_on_backend(dispatcher, &work, error))
            return false;
        gb_report_progress(progress, 1);
        progress->done += progress->running;
    }
    return true;
}

bool gb_dispatch_batch(gb_dispatcher *dispatcher, const gb_batch *batch, gb_error *error) {
    const gb_backend *named = gb_backend_of(dispatcher->options.backend);
    if (named && !reaches_device_memory(dispatcher, named, error))
        return false;
    dispatcher->on_device = true;
    if (!gb_dispatcher_start_gpu(dispatcher, error) ||
        !reaches_device_memory(dispatcher, dispatcher->gpu.backend, error) ||
        !dispatcher->gpu.backend->run_batch(dispatcher->gpu.instance, batch, error))
        return false;
    dispatcher->gpu_rows += (uint64_t)batch->target.count * (uint64_t)batch->target.height;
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
        return gb_costs_favour_gpu(&dispatcher->costs)
                   ? "the CPU began, and the GPU was faster once it was ready"
                   : "the GPU was tried, and took longer than the CPU";
    if (dispatcher->starter.running)
        return "the CPU finished before the GPU was ready";
    return dispatcher->gpu.instance ? "the GPU would take longer than the CPU"
                                    : "the GPU would not make up for the time that it takes to start";
}

gpublur_report gb_dispatcher_report(gb_dispatcher *dispatcher) {
    return (gpublur_report){.cpu_name = gb_cpu_backend.describe(dispatcher->cpu).name,
                            .gpu_name = describe_gpu(dispatcher).name,
                            .gpu_backend = dispatcher->gpu.instance ? dispatcher->gpu.backend->name : "",
                            .reason = explain(dispatcher),
                            .cpu_rows = dispatcher->cpu_rows,
                            .gpu_rows = dispatcher->gpu_rows,
                            .startup_ms = describe_gpu(dispatcher).startup_ms,
                            .upload_ms = dispatcher->timing.upload_ms,
                            .kernel_ms = dispatcher->timing.kernel_ms,
                            .download_ms = dispatcher->timing.download_ms};
}
