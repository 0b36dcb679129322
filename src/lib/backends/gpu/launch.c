#include "lib/backends/gpu/launch.h"

#include "lib/backends/tile_height.h"

static gb_stage_args stage_args(const gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    gb_stage_args args = {.source = gb_make_surface(job->source, stage->source, stage->source_width),
                          .target = gb_make_surface(job->target, stage->target, stage->width),

                          .source_height = stage->source_height,
                          .x = stage->x,
                          .y = stage->y,
                          .groups_x = job->tables->groups_x,
                          .groups_y = job->tables->groups_y,
                          .box_x = stage->box_x,
                          .box_y = stage->box_y,
                          .parameters = stage->parameters,
                          .map_pace_x = stage->sides[0].width * GB_PACE_ONE / stage->width,
                          .map_pace_y = stage->sides[0].y.pace,
                          .translucent = job->translucent};
    for (int i = 0; i < stage->side_count; i++)
        args.sides[i] = gb_make_surface(job->sides[i], stage->sides[i].encoding, stage->sides[i].width);
    return args;
}

gb_launch *gb_add_launch(gb_stage_job *job, const char *family, int variant, int threads, int shared_bytes) {
    const gb_stage *stage = &job->tables->stage;
    const int channels =
        stage->method == GB_METHOD_EXTREME ? 1 : stage->source.channels; /* its kernels serve any */
    void *kernel = job->gpu->calls->find_kernel(
        job->gpu, &(gb_kernel_name){family, channels, variant, threads, stage->user_source});
    if (!kernel)
        return NULL;
    gb_launch *launch = gb_launch_at(job->list, job->list->count++);
    *launch =
        (gb_launch){kernel, .threads = threads, .shared_bytes = shared_bytes, .args.stage = stage_args(job)};
    return launch;
}

gb_launch *gb_add_tiled_launch(gb_stage_job *job, const char *family, int variant, gb_block_shape block) {
    gb_launch *launch = gb_add_launch(job, family, variant, block.threads, block.shared_bytes);
    if (launch)
        launch->args.stage.tiling =
            gb_set_tiles(launch, &launch->args.stage.target, block.width, block.height);
    return launch;
}

gb_surface gb_make_surface(gb_window window, gb_encoding encoding, int width) {
    const int alignment = 1 << __builtin_ctzll((uintptr_t)window.data | (uintptr_t)window.stride |
                                               (uintptr_t)window.image_step | 16);
    return (gb_surface){window, encoding, width, alignment};
}

gb_tiling gb_set_tiles(gb_launch *launch, const gb_surface *target, int width, int height) {
    const gb_tiling tiling = {gb_ceil_div(target->width, width),
                              gb_ceil_div(gb_span_size(target->window.rows), height), width, height, 0};
    launch->blocks = tiling.across * tiling.down;
    return tiling;
}

gb_tiling gb_set_strips(const gb_stage_job *job, gb_launch *launch, const gb_surface *target,
                        gb_strips strips) {
    gb_gpu *gpu = job->gpu;
    const gb_tile_costs costs = {gb_span_size(target->window.rows),
                                 gb_ceil_div(target->width, strips.width) * gb_max(gpu->images, 1),
                                 gb_max(gpu->calls->resident_blocks(gpu, launch), 1) * gpu->units,
                                 strips.height_step,
                                 strips.start_rows,
                                 .straggling = 0.25};
    return gb_set_tiles(launch, target, strips.width, gb_best_tile_height(costs));
}
