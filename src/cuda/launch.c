#include "cuda/launch.h"

#include <stdio.h>

#include "cuda/kernels.h"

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
    const int alignment = 1 << __builtin_ctzl((uintptr_t)window.data | (uintptr_t)window.stride | 16);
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

/* Blocks do not all take equally long, so the last of them run on a half-empty GPU: for about this
 * share of one block's time. */
static const double STRAGGLING = 0.25;

gb_tiling gb_set_strips(const gb_stage_job *job, gb_launch *launch, const gb_surface *target,
                        gb_strips strips) {
    enum {
        MAX_WAVES = 16
    };
    const int rows = gb_span_size(target->window.rows), across = gb_ceil_div(target->width, strips.width);
    const int resident = resident_blocks(job->device, launch);
    int best_height = 0;
    double best_cost = 0;
    for (int waves = 1; waves <= MAX_WAVES; waves++) {
        const int height =
            gb_round_up(gb_ceil_div(rows, gb_max(waves * resident / across, 1)), strips.height_step);
        const int waves_taken = gb_ceil_div(across * gb_ceil_div(rows, height), resident);
        const double cost = (waves_taken + STRAGGLING) * (height + strips.start_rows);
        if (waves == 1 || cost < best_cost) {
            best_cost = cost;
            best_height = height;
        }
    }
    return gb_set_tiles(launch, target, strips.width, best_height);
}
