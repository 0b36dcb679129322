/* The 8-bit methods on tensor cores, and in batches. */
#include "lib/backends/cuda/tuned.h"

/* cmake/Kernels.cmake builds these. A wider box is faster as running sums. */
enum {
    MIN_STEPS = 2,
    MAX_FIXED_STEPS = 4,
    MAX_BOX_STEPS = 2
};

/* A box's has only its size, taps and edge. */
static gb_axis axis_of(const gb_stage *stage, bool vertical) {
    const gb_box *box = vertical ? &stage->box_y : &stage->box_x;
    if (!gb_stage_is_box(stage))
        return vertical ? stage->y : stage->x;
    return (gb_axis){
        .source_size = box->size, .size = box->size, .taps = 2 * box->radius + 1, .edge = box->edge};
}

static int steps_for(const gb_stage *stage) {
    return gb_max(gb_ceil_div(gb_max(axis_of(stage, false).taps, axis_of(stage, true).taps) / 2, 8) + 1,
                  MIN_STEPS);
}

bool gb_tensor_can_run(const gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    const int steps = steps_for(stage);
    return gb_device_of(job->gpu)->tensor_cores == GB_TENSORS_EXACT &&
           steps <= (gb_stage_is_box(stage) ? MAX_BOX_STEPS : MAX_FIXED_STEPS) &&
           GB_TENSOR_SHARED(stage->source.channels, steps) <= job->gpu->shared_limit;
}

static void convert_args(gb_stage_job *job, gb_launch *launch, const gb_radii *radii) {
    const gb_stage_args *usual = &launch->args.stage;
    const gb_stage *stage = &job->tables->stage;
    gb_tensor_args args = {usual->source,         usual->target,        usual->tiling,
                           axis_of(stage, false), axis_of(stage, true), .translucent = job->translucent};
    if (radii)
        args.radii = *radii;
    GB_SET_ARGUMENTS(launch, args);
    job->reports_translucency = true;
}

bool gb_launch_tensor(gb_stage_job *job, const gb_radii *radii) {
    const gb_stage *stage = job->planned;
    const int channels = stage->source.channels, steps = steps_for(stage);
    gb_launch *launch =
        gb_add_launch(job, gb_stage_is_box(stage) ? "tensor_box" : "tensor", steps,
                      GB_TENSOR_WARPS(channels, steps) * GB_WARP, GB_TENSOR_SHARED(channels, steps));
    if (!launch)
        return false;
    const gb_strips strips = {GB_TENSOR_STRIP(channels, steps), GB_TENSOR_ROWS,
                              GB_TENSOR_REACH(steps) + GB_TENSOR_ROWS};
    launch->args.stage.tiling = gb_set_strips(job, launch, &launch->args.stage.target, strips);
    convert_args(job, launch, radii);
    return true;
}

bool gb_launch_fixed_batch(gb_stage_job *job, const gb_radii *radii) {
    const gb_block_shape block = {
        GB_FIXED_THREADS, GB_FIXED_WIDTH(job->planned->source.channels, GB_FIXED_THREADS), GB_FIXED_ROWS,
        GB_FIXED_SHARED(GB_FIXED_THREADS) + 2 * (int)sizeof(gb_short_kernel)};
    gb_launch *launch = gb_add_tiled_launch(job, "fixed_batch", 0, block);
    if (launch)
        convert_args(job, launch, radii);
    return launch != NULL;
}
