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

/* An input or the target of host work, and the same rows on the device. */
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

/* The inputs are in the order of gb_work_inputs. */
typedef struct band {
    side inputs[GB_MAX_WORK_INPUTS], target;
    int input_count;
    gb_window layers[GB_MAX_LAYERS]; /* the inputs on the device, as far as they have been uploaded */
} band;

static bool upload(gb_gpu *gpu, band *b, gb_work *work, int slice) {
    gb_work_input needs[GB_MAX_WORK_INPUTS];
    gb_work_inputs(work, needs);
    bool ok = gpu->calls->begin_phase(gpu, slice, GB_PHASE_UPLOAD);
    for (int i = 0; ok && i < b->input_count; i++) {
        const side *s = &b->inputs[i];
        gb_window *layer = &b->layers[needs[i].layer];
        const gb_span rows = {slice > 0 ? layer->rows.end : s->host.rows.first, needs[i].rows.end};
        *layer = gb_window_part(&s->device, (gb_span){s->host.rows.first, gb_max(rows.first, rows.end)});
        ok = s->is_borrowed || gb_span_size(rows) <= 0 ||
             gpu->calls->copy(gpu, GB_UPLOAD, &s->device, &s->host, rows, s->row_bytes);
    }
    work->source = b->layers[needs[0].layer];
    work->layers = b->layers;
    return ok && gpu->calls->end_phase(gpu, slice, GB_PHASE_UPLOAD);
}

static bool download(gb_gpu *gpu, const side *s, int slice, gb_span rows) {
    return gpu->calls->begin_phase(gpu, slice, GB_PHASE_DOWNLOAD) &&
           (s->is_borrowed ? gpu->calls->reclaim(gpu, s->device.data, span_bytes(s))
                           : gpu->calls->copy(gpu, GB_DOWNLOAD, &s->host, &s->device, rows, s->row_bytes)) &&
           gpu->calls->end_phase(gpu, slice, GB_PHASE_DOWNLOAD);
}

static bool queue_slices(gb_runner *runner, gb_work work, band *b, int slices) {
    const side *target = &b->target;
    const gb_span all = target->device.rows;
    const int height = gb_ceil_div(gb_span_size(all), slices);

    for (int slice = 0; slice < slices; slice++) {
        const int first = all.first + slice * height;
        work.target = gb_window_part(&target->device, (gb_span){first, gb_min(first + height, all.end)});
        if (!upload(runner->gpu, b, &work, slice) ||
            !filter(runner, &work, slice, GB_PHASE_FILTER, slices == 1) ||
            !download(runner->gpu, target, slice, work.target.rows))
            return false;
    }
    return true;
}

/* Copies of pageable memory hold up the caller, so there is nothing to overlap. In a chain, each slice would
 * make the rows around it again at every step. */
static int count_slices(const gb_work *work, size_t bytes) {
    if (work->place != GB_PINNED_MEMORY || work->plan->parts ||
        gb_span_size(work->target.rows) < GB_MAX_SLICES * GB_MAX_SLICES)
        return 1;
    return bytes >= GB_MAX_SLICES * MIN_SLICE_BYTES ? GB_MAX_SLICES
                                                    : gb_max((int)(bytes / MIN_SLICE_BYTES), 1);
}

static bool place_band(gb_runner *runner, band *b, const gb_work *work) {
    gb_work_input needs[GB_MAX_WORK_INPUTS];
    const int count = gb_work_inputs(work, needs);
    b->target =
        (side){work->target, .row_bytes = gb_target_row_bytes(&work->plan->stages[work->stages.end - 1])};
    bool ok = true;
    for (b->input_count = 0; ok && b->input_count < count; b->input_count++) {
        const gb_work_input *need = &needs[b->input_count];
        const gb_window whole = gb_work_window(work, need->layer);
        b->inputs[b->input_count] = (side){gb_window_part(&whole, need->rows), .row_bytes = need->row_bytes};
        ok = place(runner->gpu, &b->inputs[b->input_count], &runner->inputs[b->input_count], false);
    }
    return ok && place(runner->gpu, &b->target, &runner->output, true);
}

static bool run_band(gb_runner *runner, const gb_work *work, gb_timing *timing) {
    gb_gpu *gpu = runner->gpu;
    band b = {0};
    bool ok = place_band(runner, &b, work);
    const int slices = ok ? count_slices(work, span_bytes(b.inputs) + span_bytes(&b.target)) : 0;
    ok = ok && queue_slices(runner, *work, &b, slices);
    /* After a failure too: nothing may still be touching the caller's rows. */
    ok = gpu->calls->wait_for_phases(gpu, GB_PHASE_UPLOAD, GB_PHASE_DOWNLOAD) && ok;
    for (int i = 0; i < b.input_count; i++)
        let_go(gpu, &b.inputs[i]);
    let_go(gpu, &b.target);
    for (int slice = 0; ok && slice < slices; slice++)
        ok = gpu->calls->add_phase_time(gpu, slice, GB_PHASE_UPLOAD, &timing->upload_ms) &&
             gpu->calls->add_phase_time(gpu, slice, GB_PHASE_FILTER, &timing->kernel_ms) &&
             gpu->calls->add_phase_time(gpu, slice, GB_PHASE_DOWNLOAD, &timing->download_ms);
    return ok;
}

/* Between its two halves, a box has a float for each sample. */
static size_t largest_buffer(const gb_work *work) {
    size_t largest = 0;
    gb_work_input inputs[GB_MAX_WORK_INPUTS];
    for (int i = gb_work_inputs(work, inputs) - 1; i >= 0; i--)
        largest =
            gb_max_size(largest, gb_gpu_stride(inputs[i].row_bytes) * (size_t)gb_span_size(inputs[i].rows));
    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        const size_t made = gb_stage_is_box(stage)
                                ? sizeof(float) * (size_t)stage->width * (size_t)stage->source.channels
                                : gb_target_row_bytes(stage);
        largest = gb_max_size(largest, gb_gpu_stride(made) * (size_t)gb_span_size(gb_work_rows(work, i)));
    }
    return largest;
}

bool gb_runner_run(gb_runner *runner, const gb_work *work, gb_timing *timing) {
    if (work->place == GB_DEVICE_MEMORY)
        return run_in_place(runner, work, timing);
    gb_work part = *work;
    for (gb_span rest = work->target.rows; gb_span_size(rest) > 0; rest.first = part.target.rows.end) {
        part.target = gb_window_part(&work->target, rest);
        while (gb_span_size(part.target.rows) > 1 && largest_buffer(&part) > runner->gpu->largest_buffer)
            part.target.rows.end -= gb_ceil_div(gb_span_size(part.target.rows), 4);
        if (!run_band(runner, &part, timing))
            return false;
    }
    return true;
}

bool gb_runner_warm_up(gb_runner *runner, const gb_plan *plan) {
    const gb_window no_maps[GB_INPUT_LAYER] = {{0}};
    gb_work one_row = {
        .plan = plan, .stages = {0, plan->stage_count}, .target.rows = {0, 1}, .layers = no_maps};
    gb_work_input inputs[GB_MAX_WORK_INPUTS];
    gb_work_inputs(&one_row, inputs);
    one_row.source.rows = inputs[0].rows;
    return gb_program_prepare(&runner->program, runner->gpu, &runner->workspace, &one_row, false);
}

void gb_runner_free(gb_runner *runner) {
    for (int i = 0; i < GB_MAX_WORK_INPUTS; i++)
        gb_gpu_free(runner->gpu, &runner->inputs[i]);
    gb_program_free(&runner->program);
    gb_gpu_free(runner->gpu, &runner->output);
    gb_workspace_free(&runner->workspace, runner->gpu);
}
