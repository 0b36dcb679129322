#include "lib/backends/cuda/program.h"

#include "lib/backends/cuda/probe.h"

/* Under a watchdog, a slow launch is cut into pieces of this many blocks for each multiprocessor. */
enum {
    GUARDED_BLOCKS_PER_SM = 16
};

static bool (*const METHODS[])(gb_stage_job *) = {
    [GB_METHOD_FLOAT] = gb_launch_float,
    [GB_METHOD_FLOAT_ROWS_FIRST] = gb_launch_float_rows_first,
    [GB_METHOD_FIXED] = gb_launch_fixed,
    [GB_METHOD_REDUCE] = gb_launch_reduce,
    [GB_METHOD_EXPAND] = gb_launch_expand,
    [GB_METHOD_BOX] = gb_launch_box,
    [GB_METHOD_INTEGER_BOX] = gb_launch_integer_box,
    [GB_METHOD_OPERATION] = gb_launch_operation,
};

static bool is_copy(const gb_work *work) {
    return work->plan->stages[0].method == GB_METHOD_COPY;
}

/* Growing a buffer moves it, so each is given its final size before any launch refers to it. Stages that
 * use `spare` all have the image's width, and the first has the most rows. */
static bool reserve_between(gb_device *device, gb_workspace *workspace, const gb_work *work,
                            gb_window *windows) {
    for (int sweep = 0; sweep < 2; sweep++)
        for (int i = work->stages.first; i + 1 < work->stages.end; i++)
            if (!gb_device_reserve_rows(device, &workspace->between[i % 2],
                                        gb_target_row_bytes(&work->plan->stages[i]),
                                        gb_work_rows(work, i + 1), &windows[i + 1]))
                return false;
    return true;
}

static bool add_overlay(gb_program *program, gb_workspace *workspace, gb_stage_job job) {
    program->overlay_on_demand = job.translucent && job.reports_translucency;
    job.list = &program->overlay;
    job.tables = &workspace->tables.overlay;
    job.spare = &workspace->spare[1];
    job.translucent = NULL;
    job.may_use_tensor = false;
    return METHODS[job.tables->stage.method](&job);
}

bool gb_program_prepare(gb_program *program, gb_device *device, gb_workspace *workspace, const gb_work *work,
                        bool on_demand) {
    program->work = *work;
    program->main.count = program->overlay.count = 0;
    program->overlay_on_demand = false;
    if (is_copy(work))
        return true;
    gb_window windows[GB_MAX_STAGES + 1];
    windows[work->stages.first] = work->source;
    windows[work->stages.end] = work->target;
    if (!gb_tables_load(&workspace->tables, device, work->plan) ||
        !reserve_between(device, workspace, work, windows))
        return false;

    const bool may_tune = !(workspace->disable & GPUBLUR_DISABLE_TUNED_GPU);
    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        const bool wants_tensor = may_tune && !(workspace->disable & GPUBLUR_DISABLE_TENSOR) &&
                                  (stage->method == GB_METHOD_FIXED || gb_box_is_of_bytes(stage));
        if (wants_tensor && !gb_probe_tensor_cores(device))
            return false;
        gb_stage_job job = {.device = device,
                            .list = &program->main,
                            .tables = &workspace->tables.stages[i],
                            .source = windows[i],
                            .target = windows[i + 1],
                            .original = work->source,
                            .spare = &workspace->spare[0],
                            .may_tune = may_tune,
                            .may_use_tensor = wants_tensor && device->tensor_cores == GB_TENSORS_EXACT,
                            .translucent = stage->overlay && on_demand ? workspace->translucent : NULL};
        if (!METHODS[stage->method](&job) || (stage->overlay && !add_overlay(program, workspace, job)))
            return false;
    }
    return true;
}

static bool queue_blocks(gb_launch *launch, int blocks, gb_device *device, cu_stream stream) {
    return gb_device_launch(device, launch->function, blocks, launch->threads, launch->shared_bytes, stream,
                            &launch->args);
}

/* Each piece is waited for, since a driver may submit several launches as one; but a batch must not wait. */
static bool run_in_pieces(gb_launch *launch, gb_device *device, cu_stream stream) {
    const int most = GUARDED_BLOCKS_PER_SM * device->sm_count;
    int *first = &launch->args.operation.tiling.first_block;
    for (*first = 0; *first < launch->blocks; *first += most)
        if (!queue_blocks(launch, gb_min(most, launch->blocks - *first), device, stream) ||
            (device->queueing.images == 0 &&
             !gb_device_check(device, device->cu.cuStreamSynchronize(stream), "the GPU failed")))
            return false;
    return true;
}

static bool queue(gb_launch_list *list, gb_device *device, cu_stream stream) {
    for (gb_launch *launch = list->launches; launch < list->launches + list->count; launch++)
        if (!(launch->may_be_slow && device->has_watchdog
                  ? run_in_pieces(launch, device, stream)
                  : queue_blocks(launch, launch->blocks, device, stream)))
            return false;
    return true;
}

bool gb_program_queue_main(gb_program *program, gb_device *device, cu_stream stream) {
    const gb_work *work = &program->work;
    if (is_copy(work))
        return gb_device_copy(device, GB_ON_DEVICE, &work->target, &work->source, work->target.rows,
                              gb_target_row_bytes(&work->plan->stages[0]), stream);
    return queue(&program->main, device, stream);
}

bool gb_program_queue_overlay(gb_program *program, gb_device *device, cu_stream stream) {
    return queue(&program->overlay, device, stream);
}

void gb_workspace_free(gb_workspace *workspace, gb_device *device) {
    gb_device_free(device, &workspace->tables.buffer);
    for (int i = 0; i < 2; i++) {
        gb_device_free(device, &workspace->between[i]);
        gb_device_free(device, &workspace->spare[i]);
    }
    if (workspace->translucent)
        device->cu.cuMemFreeHost(workspace->translucent);
}
