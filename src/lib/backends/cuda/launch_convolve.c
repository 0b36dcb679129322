/* Short plain convolutions in float. */
#include "lib/backends/cuda/tuned.h"

/* cmake/Kernels.cmake builds a kernel for each of these. */
static int built_taps(const gb_stage *stage) {
    return gb_round_up(gb_max(gb_max(stage->x.taps, stage->y.taps) - 1, 1), 2 * GB_CONVOLVE_OPTIONAL) + 1;
}

static bool is_convolution(const gb_axis *axis) {
    return axis->step == 1 && axis->phase_bits == 0 && axis->edge != GB_ZERO && axis->border == 0 &&
           axis->size == axis->source_size;
}

static gb_centred_weights centred_weights(const gb_axis *axis) {
    gb_centred_weights centred = {0};
    memcpy(centred.at + GB_CONVOLVE_TAPS / 2 - axis->taps / 2, axis->weights,
           (size_t)axis->taps * sizeof(float));
    return centred;
}

/* Only the outermost taps can be left out. Others that are 0 would multiply whatever they meet. */
static bool fills_kernel(const gb_axis *axis, int taps) {
    const int reach = gb_max(axis->taps / 2, taps / 2 - GB_CONVOLVE_OPTIONAL);
    return axis->taps == 1 || centred_weights(axis).at[GB_CONVOLVE_TAPS / 2 - reach] != 0;
}

bool gb_convolve_can_run(const gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    const int taps = built_taps(stage);
    if (job->source.stride > INT32_MAX || taps > GB_CONVOLVE_TAPS || !is_convolution(&stage->x) ||
        !is_convolution(&stage->y) ||
        GB_CONVOLVE_SHARED(stage->source.channels, taps) > job->gpu->shared_limit)
        return false;
    /* Down the columns such a tap meets a real sample, but along the rows one that was never computed. */
    return fills_kernel(&stage->x, taps) && (!stage->handles_non_finite || fills_kernel(&stage->y, taps));
}

bool gb_launch_convolve(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    const int channels = stage->source.channels, taps = built_taps(stage);
    gb_launch *launch =
        gb_add_tiled_launch(job, "convolve", taps,
                            (gb_block_shape){GB_CONVOLVE_THREADS(channels), GB_CONVOLVE_WIDTH(channels),
                                             GB_CONVOLVE_RUN, GB_CONVOLVE_SHARED(channels, taps)});
    if (!launch)
        return false;
    const gb_stage_args *usual = &launch->args.stage;
    const gb_convolve_args args = {usual->source,
                                   usual->target,
                                   usual->tiling,
                                   usual->x,
                                   usual->y,
                                   centred_weights(&job->planned->x),
                                   centred_weights(&job->planned->y)};
    GB_SET_ARGUMENTS(launch, args);
    return true;
}
