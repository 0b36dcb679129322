/* GB_METHOD_DITHER. */
#include "cuda/launch.h"

bool gb_launch_dither(gb_stage_job *job) {
    enum {
        ROWS_PER_BLOCK = 8
    };
    gb_launch *launch = gb_add_launch(job, "dither", 0, GB_POINTWISE_THREADS, 0);
    if (!launch)
        return false;
    gb_pointwise_args *args = &launch->args.pointwise;
    *args = (gb_pointwise_args){.source = gb_source_surface(job), .target = gb_target_surface(job)};
    args->tiling = gb_set_tiles(launch, &args->target, GB_POINTWISE_THREADS, ROWS_PER_BLOCK);
    return true;
}
