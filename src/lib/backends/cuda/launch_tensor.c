/* The 8-bit methods on tensor cores. */
#include "lib/backends/cuda/launch.h"

/* cmake/Kernels.cmake builds these. A wider box is faster as running sums. */
enum {
    MIN_STEPS = 2,
    MAX_FIXED_STEPS = 4,
    MAX_BOX_STEPS = 2
};

static int steps_for(int reach) {
    return gb_max(gb_ceil_div(reach, 8) + 1, MIN_STEPS);
}

bool gb_tensor_can_run(const gb_stage_job *job, int reach) {
    const gb_stage *stage = &job->tables->stage;
    const int steps = steps_for(reach);
    return job->may_use_tensor && steps <= (gb_stage_is_box(stage) ? MAX_BOX_STEPS : MAX_FIXED_STEPS) &&
           GB_TENSOR_SHARED(stage->source.channels, steps) <= job->device->shared_limit;
}

gb_tensor_args *gb_set_tensor_args(gb_stage_job *job, gb_launch *launch, gb_axis x, gb_axis y) {
    gb_tensor_args *args = &launch->args.tensor;
    *args = (gb_tensor_args){gb_source_surface(job), gb_target_surface(job), .x = x, y, job->translucent};
    if (job->radii)
        args->radii = *job->radii;
    job->reports_translucency = true;
    return args;
}

bool gb_launch_tensor(gb_stage_job *job, gb_axis x, gb_axis y) {
    const gb_stage *stage = &job->tables->stage;
    const int channels = stage->source.channels, steps = steps_for(gb_max(x.taps, y.taps) / 2);
    gb_launch *launch =
        gb_add_launch(job, gb_stage_is_box(stage) ? "tensor_box" : "tensor", steps,
                      GB_TENSOR_WARPS(channels, steps) * GB_WARP, GB_TENSOR_SHARED(channels, steps));
    if (!launch)
        return false;
    gb_tensor_args *args = gb_set_tensor_args(job, launch, x, y);
    const gb_strips strips = {GB_TENSOR_STRIP(channels, steps), GB_TENSOR_ROWS,
                              GB_TENSOR_REACH(steps) + GB_TENSOR_ROWS};
    args->tiling = gb_set_strips(job, launch, &args->target, strips);
    return true;
}
