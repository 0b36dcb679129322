/* Short plain convolutions in float. */
#include "lib/backends/cuda/launch.h"

/* cmake/Kernels.cmake builds a kernel for each of these. */
static int built_taps(const gb_stage *stage) {
    return gb_round_up(gb_max(gb_max(stage->x.taps, stage->y.taps) - 1, 1), 2 * GB_CONVOLVE_OPTIONAL) + 1;
}

static bool is_convolution(const gb_axis *axis) {
    return axis->step == 1 && axis->phase_bits == 0 && axis->edge != GB_ZERO && axis->border == 0 &&
           axis->size == axis->source_size;
}

/* Only the outermost taps can be left out. Others that are 0 would multiply whatever they meet. */
static bool fills_kernel(const gb_axis *axis, const gb_centred_weights *weights, int taps) {
    const int reach = gb_max(axis->taps / 2, taps / 2 - GB_CONVOLVE_OPTIONAL);
    return axis->taps == 1 || weights->at[GB_CONVOLVE_TAPS / 2 - reach] != 0;
}

bool gb_convolve_can_run(const gb_stage_job *job) {
    const gb_device_stage *tables = job->tables;
    const gb_stage *stage = &tables->stage;
    const int taps = built_taps(stage);
    if (!job->may_tune || job->source.stride > INT32_MAX || taps > GB_CONVOLVE_TAPS ||
        !is_convolution(&stage->x) || !is_convolution(&stage->y) ||
        GB_CONVOLVE_SHARED(stage->source.channels, taps) > job->device->shared_limit)
        return false;
    /* Down the columns such a tap meets a real sample, but along the rows one that was never computed. */
    return fills_kernel(&stage->x, &tables->centred_x, taps) &&
           (!stage->handles_non_finite || fills_kernel(&stage->y, &tables->centred_y, taps));
}

bool gb_launch_convolve(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    const int channels = stage->source.channels, taps = built_taps(stage);
    gb_launch *launch = gb_add_launch(job, "convolve", taps, GB_CONVOLVE_THREADS(channels),
                                      GB_CONVOLVE_SHARED(channels, taps));
    if (!launch)
        return false;
    gb_convolve_args *args = &launch->args.convolve;
    *args = (gb_convolve_args){.source = gb_source_surface(job),
                               .target = gb_target_surface(job),
                               .x = stage->x,
                               .y = stage->y,
                               .across = job->tables->centred_x,
                               .down = job->tables->centred_y};
    args->tiling = gb_set_tiles(launch, &args->target, GB_CONVOLVE_WIDTH(channels), GB_CONVOLVE_RUN);
    return true;
}
