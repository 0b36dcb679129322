#include "lib/backends/gpu/program.h"

/* Under a watchdog, a slow launch is cut into pieces of this many blocks for each multiprocessor. */
enum {
    GUARDED_BLOCKS_PER_SM = 16
};

static bool is_copy(const gb_work *work) {
    return work->plan->stages[0].method == GB_METHOD_COPY;
}

/* Growing a buffer moves it, so each is given its final size before any launch refers to it. Stages that
 * use `spare` all have the image's width, and the first has the most rows. */
static bool reserve_between(gb_gpu *gpu, gb_workspace *workspace, const gb_work *work, gb_window *windows) {
    for (int sweep = 0; sweep < 2; sweep++)
        for (int i = work->stages.first; i + 1 < work->stages.end; i++)
            if (!gb_gpu_reserve_rows(gpu, &workspace->between[i % 2],
                                     gb_target_row_bytes(&work->plan->stages[i]), gb_work_rows(work, i + 1),
                                     &windows[i + 1]))
                return false;
    return true;
}

static bool add_overlay(gb_program *program, gb_workspace *workspace, gb_stage_job job) {
    program->overlay_on_demand = job.translucent && job.reports_translucency;
    job.list = &program->overlay;
    job.tables = &workspace->tables.overlay;
    job.spare = &workspace->spare[1];
    job.translucent = NULL;
    job.planned = job.planned->overlay;
    return job.gpu->calls->launch_stage(&job);
}

bool gb_program_prepare(gb_program *program, gb_gpu *gpu, gb_workspace *workspace, const gb_work *work,
                        bool on_demand) {
    program->work = *work;
    program->main.count = program->overlay.count = 0;
    program->overlay_on_demand = false;
    if (is_copy(work))
        return true;
    gb_window windows[GB_MAX_STAGES + 1];
    windows[work->stages.first] = work->source;
    windows[work->stages.end] = work->target;
    if (!gb_tables_load(&workspace->tables, gpu, work->plan) ||
        !reserve_between(gpu, workspace, work, windows))
        return false;

    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        gb_stage_job job = {.gpu = gpu,
                            .planned = stage,
                            .list = &program->main,
                            .tables = &workspace->tables.stages[i],
                            .source = windows[i],
                            .target = windows[i + 1],
                            .original = work->source,
                            .spare = &workspace->spare[0],
                            .disable = workspace->disable,
                            .translucent = stage->overlay && on_demand ? gpu->translucent : NULL};
        if (!gpu->calls->launch_stage(&job) || (stage->overlay && !add_overlay(program, workspace, job)))
            return false;
    }
    return true;
}

/* Each piece is waited for, since a driver may submit several launches as one; but a batch must not wait. */
static bool run_in_pieces(gb_launch *launch, gb_gpu *gpu) {
    const int most = GUARDED_BLOCKS_PER_SM * gpu->units;
    int *first = &launch->args.stage.tiling.first_block;
    for (*first = 0; *first < launch->blocks; *first += most)
        if (!gpu->calls->queue_blocks(gpu, launch, gb_min(most, launch->blocks - *first)) ||
            (gpu->images == 0 && !gpu->calls->wait(gpu)))
            return false;
    return true;
}

static bool queue(gb_launch_list *list, gb_gpu *gpu) {
    for (gb_launch *launch = list->launches; launch < list->launches + list->count; launch++)
        if (!(launch->may_be_slow && gpu->has_watchdog
                  ? run_in_pieces(launch, gpu)
                  : gpu->calls->queue_blocks(gpu, launch, launch->blocks)))
            return false;
    return true;
}

bool gb_program_queue_main(gb_program *program, gb_gpu *gpu) {
    const gb_work *work = &program->work;
    if (is_copy(work))
        return gpu->calls->copy(gpu, GB_ON_DEVICE, &work->target, &work->source, work->target.rows,
                                gb_target_row_bytes(&work->plan->stages[0]));
    return queue(&program->main, gpu);
}

bool gb_program_queue_overlay(gb_program *program, gb_gpu *gpu) {
    return queue(&program->overlay, gpu);
}

void gb_workspace_free(gb_workspace *workspace, gb_gpu *gpu) {
    gb_gpu_free(gpu, &workspace->tables.buffer);
    for (int i = 0; i < 2; i++) {
        gb_gpu_free(gpu, &workspace->between[i]);
        gb_gpu_free(gpu, &workspace->spare[i]);
    }
}
