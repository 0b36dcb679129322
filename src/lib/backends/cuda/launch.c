#include "lib/backends/cuda/launch.h"

#include <stdio.h>

#include "lib/backends/cuda/kernels.h"
#include "lib/backends/tile_height.h"

gb_launch *gb_add_launch(gb_stage_job *job, const char *family, int variant, int threads, int shared_bytes) {
    const gb_stage *stage = &job->tables->stage;
    char name[48];
    snprintf(name, sizeof name, "%s_%d_%d", family, stage->source.channels, variant);
    cu_function function = stage->user_source ? gb_device_user_kernel(job->device, stage->user_source)
                                              : gb_device_kernel(job->device, name);
    if (!function)
        return NULL;
    gb_launch *launch = &job->list->launches[job->list->count++];
    *launch = (gb_launch){.function = function, .threads = threads, .shared_bytes = shared_bytes};
    return launch;
}

gb_surface gb_make_surface(gb_window window, gb_encoding encoding, int width) {
    const int alignment = 1 << __builtin_ctzll((uintptr_t)window.data | (uintptr_t)window.stride |
                                               (uintptr_t)window.image_step | 16);
    return (gb_surface){window, encoding, width, alignment};
}

gb_surface gb_source_surface(const gb_stage_job *job) {
    return gb_make_surface(job->source, job->tables->stage.source, job->tables->stage.source_width);
}

gb_surface gb_target_surface(const gb_stage_job *job) {
    return gb_make_surface(job->target, job->tables->stage.target, job->tables->stage.width);
}

gb_tiling gb_set_tiles(gb_launch *launch, const gb_surface *target, int width, int height) {
    const gb_tiling tiling = {gb_ceil_div(target->width, width),
                              gb_ceil_div(gb_span_size(target->window.rows), height), width, height, 0};
    launch->blocks = tiling.across * tiling.down;
    return tiling;
}

/* Only speed depends on the answer, so a failure to get it is none. */
static int resident_blocks(const gb_device *device, const gb_launch *launch) {
    int per_sm = 1;
    device->cu.cuOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, launch->function, launch->threads,
                                                           (size_t)launch->shared_bytes);
    return gb_max(per_sm, 1) * device->sm_count;
}

gb_tiling gb_set_strips(const gb_stage_job *job, gb_launch *launch, const gb_surface *target,
                        gb_strips strips) {
    const gb_tile_costs costs = {gb_span_size(target->window.rows),
                                 gb_ceil_div(target->width, strips.width) *
                                     gb_max(job->device->queueing.images, 1),
                                 resident_blocks(job->device, launch),
                                 strips.height_step,
                                 strips.start_rows,
                                 .straggling = 0.25};
    return gb_set_tiles(launch, target, strips.width, gb_best_tile_height(costs));
}
