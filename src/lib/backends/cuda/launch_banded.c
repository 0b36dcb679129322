/* The methods that are banded matrices. */
#include "lib/backends/cuda/tuned.h"

static bool launch_strips(gb_stage_job *job, gb_launch *launch, gb_strips strips) {
    if (launch)
        launch->args.stage.tiling = gb_set_strips(job, launch, &launch->args.stage.target, strips);
    return launch != NULL;
}

static bool launch_decimate(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    /* Neighbouring blocks share three cells' pixels. With cells of two, an even count keeps quads aligned. */
    const int cells = GB_DECIMATE_THREADS * GB_QUAD / stage->x.step - (stage->x.step == 2 ? 4 : 3);
    return launch_strips(job,
                         gb_add_launch(job, "decimate", stage->source.type, GB_DECIMATE_THREADS,
                                       GB_DECIMATE_SHARED(stage->source.channels)),
                         (gb_strips){cells, 1, 3});
}

static bool is_working(const gb_encoding *encoding) {
    return encoding->type == GB_F32 && !encoding->curve && !encoding->weighted && encoding->scale == 1;
}

static bool is_small_grid(const gb_stage *stage) {
    const int64_t most_pixels = 50000;
    return is_working(&stage->source) && is_working(&stage->target) && !stage->handles_non_finite &&
           stage->x.step <= 1 && (int64_t)stage->width * stage->height <= most_pixels &&
           stage->x.taps <= GB_SMALL_THREADS * 3 / 4;
}

static bool launch_small(gb_stage_job *job) {
    const gb_axis *x = &job->planned->x;
    return gb_add_tiled_launch(job, "resample_small", 0,
                               (gb_block_shape){GB_SMALL_THREADS, GB_SMALL_THREADS - (x->taps - 1) * x->step,
                                                1, GB_SMALL_THREADS * 16});
}

bool gb_launch_tuned_float(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    if (stage->is_conversion || stage->x.pace || stage->y.pace)
        return gb_launch_portable(job);
    if (is_small_grid(stage))
        return launch_small(job);
    const bool decimates = stage->x.step > 1 && stage->y.step > 1;
    /* Only the kernel for float samples can snap. */
    const bool has_kernel = stage->source.type == GB_F32 || stage->x.snap == 0;
    if (decimates && has_kernel && stage->source_width >= GB_QUAD)
        return launch_decimate(job);
    return gb_convolve_can_run(job) ? gb_launch_convolve(job) : gb_launch_portable(job);
}

bool gb_launch_warp_interpolate(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    return launch_strips(
        job,
        gb_add_launch(job, "warp_interpolate", stage->target.type, GB_INTERPOLATE_THREADS,
                      GB_INTERPOLATE_SHARED(gb_pixel_bytes(&stage->target))),
        (gb_strips){GB_INTERPOLATE_THREADS * GB_QUAD, gb_min(1 << stage->y.phase_bits, 16), 8});
}

static int pyramid_quads(const gb_stage_job *job) {
    return GB_PYRAMID_THREADS / GB_WARP * GB_PYRAMID_QUADS(job->planned->source.channels);
}

bool gb_launch_warp_reduce(gb_stage_job *job) {
    return launch_strips(
        job, gb_add_launch(job, "warp_reduce", job->planned->source.weighted, GB_PYRAMID_THREADS, 0),
        (gb_strips){GB_REDUCE_LANES * pyramid_quads(job), 1, 3});
}

bool gb_launch_warp_expand(gb_stage_job *job) {
    return launch_strips(job,
                         gb_add_launch(job, "warp_expand", job->planned->target.weighted, GB_PYRAMID_THREADS,
                                       GB_EXPAND_SHARED),
                         (gb_strips){GB_WARP * GB_QUAD * pyramid_quads(job), 4, 4});
}
