/* Work on host rows is cut into bands, if its buffers would be larger than the device allows. On pinned rows
 * a band is cut into slices, so that one is uploaded while the one before is filtered, and the one before
 * that downloaded. */
#include "lib/backends/gpu/runner.h"

#include "base/buffer.h"

/* A smaller slice would be copied faster than it can be queued. */
static const size_t MIN_SLICE_BYTES = 1 << 20;

/* With `may_wait`, an overlay is left out where the main kernel finds the image opaque. */
static bool filter(gb_runner *runner, const gb_work *work, int slice, gb_phase phase, bool may_wait) {
    gb_gpu *gpu = runner->gpu;
    gb_program *program = &runner->program;
    if (!gb_program_prepare(program, gpu, &runner->workspace, work, may_wait) ||
        (program->overlay_on_demand && !gpu->calls->clear_translucent(gpu)) ||
        !gpu->calls->begin_phase(gpu, slice, phase) || !gb_program_queue_main(program, gpu))
        return false;
    bool needs_overlay = true;
    if (program->overlay_on_demand &&
        !(gpu->calls->end_phase(gpu, slice, phase) && gpu->calls->read_translucent(gpu, &needs_overlay)))
        return false;
    return !needs_overlay ||
           (gb_program_queue_overlay(program, gpu) && gpu->calls->end_phase(gpu, slice, phase));
}

static bool run_in_place(gb_runner *runner, const gb_work *work, gb_timing *timing) {
    gb_gpu *gpu = runner->gpu;
    return filter(runner, work, 0, GB_PHASE_IN_PLACE, true) && gpu->calls->wait(gpu) &&
           gpu->calls->add_phase_time(gpu, 0, GB_PHASE_IN_PLACE, &timing->kernel_ms);
}

/* The source or the target of host work, and the same rows on the device. */
typedef struct side {
    gb_window host, device;
    size_t row_bytes;
    bool is_borrowed;
} side;

static size_t span_bytes(const side *s) {
    return (size_t)s->host.stride * (size_t)(gb_span_size(s->host.rows) - 1) + s->row_bytes;
}

/* A driver may work on a copy after all, and write it back whole. So a target may have no gaps, where someone
 * else's pixels could lie, and both have to be as aligned as kernels would find that copy. */
static bool place(gb_gpu *gpu, side *s, gb_device_buffer *buffer, bool is_target) {
    s->is_borrowed = gpu->calls->borrow && (uintptr_t)s->host.data % 16 == 0 && s->host.stride > 0 &&
                     span_bytes(s) <= gpu->largest_buffer &&
                     (!is_target || (size_t)s->host.stride == s->row_bytes);
    if (!s->is_borrowed)
        return gb_gpu_reserve_rows(gpu, buffer, s->row_bytes, s->host.rows, &s->device);
    s->device = s->host;
    s->device.data = gpu->calls->borrow(gpu, s->host.data, span_bytes(s), is_target);
    return s->device.data != NULL;
}

static void let_go(gb_gpu *gpu, const side *s) {
    if (s->is_borrowed && s->device.data)
        gpu->calls->release(gpu, s->device.data);
}

static bool upload(gb_gpu *gpu, const side *s, int slice, gb_span rows) {
    return gpu->calls->begin_phase(gpu, slice, GB_PHASE_UPLOAD) &&
           (s->is_borrowed || gb_span_size(rows) == 0 ||
            gpu->calls->copy(gpu, GB_UPLOAD, &s->device, &s->host, rows, s->row_bytes)) &&
           gpu->calls->end_phase(gpu, slice, GB_PHASE_UPLOAD);
}

static bool download(gb_gpu *gpu, const side *s, int slice, gb_span rows) {
    return gpu->calls->begin_phase(gpu, slice, GB_PHASE_DOWNLOAD) &&
           (s->is_borrowed ? gpu->calls->reclaim(gpu, s->device.data, span_bytes(s))
                           : gpu->calls->copy(gpu, GB_DOWNLOAD, &s->host, &s->device, rows, s->row_bytes)) &&
           gpu->calls->end_phase(gpu, slice, GB_PHASE_DOWNLOAD);
}

static bool queue_slices(gb_runner *runner, gb_work work, const side *source, const side *target,
                         int slices) {
    const gb_span all = target->device.rows;
    const int height = gb_ceil_div(gb_span_size(all), slices);
    work.source = source->device;
    work.source.rows.end = work.source.rows.first; /* as far as it has been uploaded */
    for (int slice = 0; slice < slices; slice++) {
        const int first = all.first + slice * height, uploaded = work.source.rows.end;
        work.target = gb_window_part(&target->device, (gb_span){first, gb_min(first + height, all.end)});
        work.source.rows.end = gb_max(uploaded, gb_work_rows(&work, work.stages.first).end);
        if (!upload(runner->gpu, source, slice, (gb_span){uploaded, work.source.rows.end}) ||
            !filter(runner, &work, slice, GB_PHASE_FILTER, slices == 1) ||
            !download(runner->gpu, target, slice, work.target.rows))
            return false;
    }
    return true;
}

/* Copies of pageable memory hold up the caller, so there is nothing to overlap. */
static int count_slices(const gb_work *work, size_t bytes) {
    if (work->place != GB_PINNED_MEMORY || gb_span_size(work->target.rows) < GB_MAX_SLICES * GB_MAX_SLICES)
        return 1;
    return bytes >= GB_MAX_SLICES * MIN_SLICE_BYTES ? GB_MAX_SLICES
                                                    : gb_max((int)(bytes / MIN_SLICE_BYTES), 1);
}

static bool run_band(gb_runner *runner, const gb_work *work, gb_timing *timing) {
    gb_gpu *gpu = runner->gpu;
    side source = {gb_window_part(&work->source, gb_work_rows(work, work->stages.first)),
                   .row_bytes = gb_source_row_bytes(&work->plan->stages[work->stages.first])};
    side target = {work->target, .row_bytes = gb_target_row_bytes(&work->plan->stages[work->stages.end - 1])};
    const int slices = count_slices(work, span_bytes(&source) + span_bytes(&target));
    bool ok = place(gpu, &source, &runner->input, false) && place(gpu, &target, &runner->output, true) &&
              queue_slices(runner, *work, &source, &target, slices);
    /* After a failure too: nothing may still be touching the caller's rows. */
    ok = gpu->calls->wait_for_phases(gpu, GB_PHASE_UPLOAD, GB_PHASE_DOWNLOAD) && ok;
    let_go(gpu, &source);
    let_go(gpu, &target);
    for (int slice = 0; ok && slice < slices; slice++)
        ok = gpu->calls->add_phase_time(gpu, slice, GB_PHASE_UPLOAD, &timing->upload_ms) &&
             gpu->calls->add_phase_time(gpu, slice, GB_PHASE_FILTER, &timing->kernel_ms) &&
             gpu->calls->add_phase_time(gpu, slice, GB_PHASE_DOWNLOAD, &timing->download_ms);
    return ok;
}

/* Between its two halves, a box has a float for each sample. */
static size_t largest_buffer(const gb_work *work) {
    size_t largest = 0;
    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        const size_t made = gb_stage_is_box(stage)
                                ? sizeof(float) * (size_t)stage->width * (size_t)stage->source.channels
                                : gb_target_row_bytes(stage);
        largest = gb_max_size(largest, gb_gpu_stride(gb_source_row_bytes(stage)) *
                                           (size_t)gb_span_size(gb_work_rows(work, i)));
        largest = gb_max_size(largest, gb_gpu_stride(made) * (size_t)gb_span_size(gb_work_rows(work, i + 1)));
    }
    return largest;
}

bool gb_runner_run(gb_runner *runner, const gb_work *work, gb_timing *timing) {
    if (work->place == GB_DEVICE_MEMORY)
        return run_in_place(runner, work, timing);
    gb_work band = *work;
    for (gb_span rest = work->target.rows; gb_span_size(rest) > 0; rest.first = band.target.rows.end) {
        band.target = gb_window_part(&work->target, rest);
        while (gb_span_size(band.target.rows) > 1 && largest_buffer(&band) > runner->gpu->largest_buffer)
            band.target.rows.end -= gb_ceil_div(gb_span_size(band.target.rows), 4);
        if (!run_band(runner, &band, timing))
            return false;
    }
    return true;
}

bool gb_runner_warm_up(gb_runner *runner, const gb_plan *plan) {
    gb_work one_row = {.plan = plan, .stages = {0, plan->stage_count}, .target.rows = {0, 1}};
    one_row.source.rows = gb_work_rows(&one_row, 0);
    return gb_program_prepare(&runner->program, runner->gpu, &runner->workspace, &one_row, false);
}

void gb_runner_free(gb_runner *runner) {
    gb_gpu_free(runner->gpu, &runner->input);
    gb_gpu_free(runner->gpu, &runner->output);
    gb_workspace_free(&runner->workspace, runner->gpu);
}
