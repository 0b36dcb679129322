#include "lib/backends/gpu/program.h"

/* Under a watchdog, a slow launch is cut into pieces of this many blocks for each multiprocessor. */
enum {
    GUARDED_BLOCKS_PER_SM = 16
};

/* Growing a buffer moves it, so each slot is given its final size before any window refers to it. */
static bool place_layers(gb_gpu *gpu, gb_workspace *workspace, const gb_work *work, gb_window *layers) {
    gb_work_input inputs[GB_MAX_WORK_INPUTS];
    for (int i = gb_work_inputs(work, inputs) - 1; i >= 0; i--)
        layers[inputs[i].layer] = gb_work_window(work, inputs[i].layer);
    layers[gb_layer_made_by(work->stages.end - 1)] = work->target;
    for (int sweep = 0; sweep < 2; sweep++) {
        for (int i = work->stages.first; i + 1 < work->stages.end; i++) {
            const gb_stage *stage = &work->plan->stages[i];
            if (!gb_gpu_reserve_rows(gpu, &workspace->slots[stage->slot], gb_target_row_bytes(stage),
                                     gb_work_rows(work, i), &layers[gb_layer_made_by(i)]))
                return false;
        }
    }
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

static bool add_stages(gb_program *program, gb_gpu *gpu, gb_workspace *workspace, const gb_window *layers,
                       bool on_demand) {
    const gb_work *work = &program->work;
    if (!gb_reset_launches(&program->main, gb_span_size(work->stages), gpu->error) ||
        !gb_reset_launches(&program->overlay, 1, gpu->error))
        return false;
    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        gb_stage_job job = {.gpu = gpu,
                            .planned = stage,
                            .list = &program->main,
                            .tables = (const gb_device_stage *)workspace->tables.stages.data + i,
                            .source = layers[stage->source_layer],
                            .target = layers[gb_layer_made_by(i)],
                            .spare = &workspace->spare[0],
                            .disable = workspace->disable,
                            .translucent = stage->overlay && on_demand ? gpu->translucent : NULL};
        for (int side = 0; side < stage->side_count; side++)
            job.sides[side] = layers[stage->sides[side].layer];
        if (!gpu->calls->launch_stage(&job) || (stage->overlay && !add_overlay(program, workspace, job)))
            return false;
    }
    return true;
}

/* If a stage has made the spare buffer grow, and so move, those before it are prepared again. */
bool gb_program_prepare(gb_program *program, gb_gpu *gpu, gb_workspace *workspace, const gb_work *work,
                        bool on_demand) {
    program->work = *work;
    program->main.count = program->overlay.count = 0;
    program->overlay_on_demand = false;
    gb_window layers[GB_MAX_LAYERS];
    const size_t spare_bytes = workspace->spare[0].size;
    return gb_plan_only_copies(work->plan) ||
           (gb_tables_load(&workspace->tables, gpu, work->plan) &&
            place_layers(gpu, workspace, work, layers) &&
            add_stages(program, gpu, workspace, layers, on_demand) &&
            (workspace->spare[0].size == spare_bytes || gb_span_size(work->stages) == 1 ||
             add_stages(program, gpu, workspace, layers, on_demand)));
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
    for (int i = 0; i < list->count; i++) {
        gb_launch *launch = gb_launch_at(list, i);
        if (!(launch->may_be_slow && gpu->has_watchdog
                  ? run_in_pieces(launch, gpu)
                  : gpu->calls->queue_blocks(gpu, launch, launch->blocks)))
            return false;
    }
    return true;
}

bool gb_program_queue_main(gb_program *program, gb_gpu *gpu) {
    const gb_work *work = &program->work;
    if (gb_plan_only_copies(work->plan))
        return gpu->calls->copy(gpu, GB_ON_DEVICE, &work->target, &work->source, work->target.rows,
                                gb_target_row_bytes(&work->plan->stages[0]));
    return queue(&program->main, gpu);
}

bool gb_program_queue_overlay(gb_program *program, gb_gpu *gpu) {
    return queue(&program->overlay, gpu);
}

void gb_program_free(gb_program *program) {
    gb_buffer_free(&program->main.memory);
    gb_buffer_free(&program->overlay.memory);
}

void gb_workspace_free(gb_workspace *workspace, gb_gpu *gpu) {
    gb_gpu_free(gpu, &workspace->tables.buffer);
    gb_buffer_free(&workspace->tables.stages);
    for (int i = 0; i < GB_MAX_PLAN_SLOTS; i++)
        gb_gpu_free(gpu, &workspace->slots[i]);
    for (int i = 0; i < 2; i++)
        gb_gpu_free(gpu, &workspace->spare[i]);
}
