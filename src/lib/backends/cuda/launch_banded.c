/* The methods that are banded matrices. */
#include "lib/backends/cuda/launch.h"

static gb_banded_args banded_args(const gb_stage_job *job) {
    const gb_device_stage *tables = job->tables;
    return (gb_banded_args){.source = gb_source_surface(job),
                            .target = gb_target_surface(job),
                            .x = tables->stage.x,
                            .y = tables->stage.y,
                            .groups_x = tables->groups_x,
                            .groups_y = tables->groups_y};
}

/* As many groups as one round's source columns serve; if those are few, a block's fill in more rounds. */
static int groups_per_block(const gb_axis *groups) {
    const int most = GB_RESAMPLE_THREADS / GB_GROUP;
    if (groups->step == 0 || 2 * groups->taps > GB_RESAMPLE_THREADS)
        return gb_max(most * GB_GROUP / gb_max(groups->step, GB_GROUP), 4);
    return gb_min((GB_RESAMPLE_THREADS - groups->taps) / groups->step + 1, most);
}

static int resample_variant(const gb_device_stage *tables) {
    const gb_span groups = {0, groups_per_block(&tables->groups_x)};
    if (tables->stage.handles_non_finite)
        return GB_RESAMPLE_NON_FINITE;
    return gb_span_size(gb_axis_reads(&tables->groups_x, groups)) <= GB_RESAMPLE_THREADS
               ? GB_RESAMPLE_ONE_ROUND
               : GB_RESAMPLE_GENERAL;
}

static bool launch_resample(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    gb_launch *launch = gb_add_launch(job, "resample", resample_variant(job->tables), GB_RESAMPLE_THREADS,
                                      GB_RESAMPLE_SHARED(stage->source.channels));
    if (!launch)
        return false;
    gb_banded_args *args = &launch->args.banded;
    *args = banded_args(job);

    /* Groups of rows are anchored to the image, so the first may begin above the target. */
    gb_surface whole_groups = args->target;
    whole_groups.window.rows.first -= job->target.rows.first % GB_GROUP;
    args->tiling =
        gb_set_tiles(launch, &whole_groups, groups_per_block(&args->groups_x) * GB_GROUP, GB_GROUP);
    return true;
}

static bool launch_decimate(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    gb_launch *launch = gb_add_launch(job, "decimate", stage->source.type, GB_DECIMATE_THREADS,
                                      GB_DECIMATE_SHARED(stage->source.channels));
    if (!launch)
        return false;
    gb_banded_args *args = &launch->args.banded;
    *args = banded_args(job);
    /* Neighbouring blocks share three cells' pixels. With cells of two, an even count keeps quads aligned. */
    const int cells = GB_DECIMATE_THREADS * GB_QUAD / stage->x.step - (stage->x.step == 2 ? 4 : 3);
    args->tiling = gb_set_strips(job, launch, &args->target, (gb_strips){cells, 1, 3});
    return true;
}

/* For the kernels that have a block for each tile of a fixed size. */
static bool launch_tiles(gb_stage_job *job, const char *family, gb_block_shape block) {
    gb_launch *launch = gb_add_launch(job, family, 0, block.threads, block.shared_bytes);
    if (!launch)
        return false;
    gb_banded_args *args = &launch->args.banded;
    *args = banded_args(job);
    args->tiling = gb_set_tiles(launch, &args->target, block.width, block.height);
    return true;
}

static bool launch_conversion(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    const int threads = GB_OPERATION_THREADS;
    if (stage->keeps_samples)
        return launch_tiles(
            job, "extend",
            (gb_block_shape){threads, threads / gb_pixel_bytes(&stage->source) * 4, GB_EXTEND_ROWS, 0});
    return launch_tiles(job, "convert", (gb_block_shape){threads, threads, GB_CONVERT_ROWS, 0});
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
    const gb_stage *stage = &job->tables->stage;
    return launch_tiles(job, "resample_small",
                        (gb_block_shape){GB_SMALL_THREADS,
                                         GB_SMALL_THREADS - (stage->x.taps - 1) * stage->x.step, 1,
                                         GB_SMALL_THREADS * 16});
}

bool gb_launch_float(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    if (job->may_tune && stage->is_conversion)
        return launch_conversion(job);
    if (job->may_tune && is_small_grid(stage))
        return launch_small(job);
    const bool decimates = stage->x.step > 1 && stage->y.step > 1;
    /* Only the kernel for float samples can snap. */
    const bool has_kernel = stage->source.type == GB_F32 || stage->x.snap == 0;
    if (job->may_tune && decimates && has_kernel && stage->source_width >= GB_QUAD)
        return launch_decimate(job);
    return gb_convolve_can_run(job) ? gb_launch_convolve(job) : launch_resample(job);
}

bool gb_launch_float_rows_first(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    gb_launch *launch = gb_add_launch(job, "interpolate", stage->target.type, GB_INTERPOLATE_THREADS,
                                      GB_INTERPOLATE_SHARED(gb_pixel_bytes(&stage->target)));
    if (!launch)
        return false;
    gb_banded_args *args = &launch->args.banded;
    *args = banded_args(job);
    const gb_strips strips = {GB_INTERPOLATE_THREADS * GB_QUAD, gb_min(1 << stage->y.phase_bits, 16), 8};
    args->tiling = gb_set_strips(job, launch, &args->target, strips);
    return true;
}

static bool launch_pyramid(gb_stage_job *job, const char *family, bool weighted, int shared_bytes,
                           gb_strips strips) {
    gb_launch *launch = gb_add_launch(job, family, weighted, GB_PYRAMID_THREADS, shared_bytes);
    if (!launch)
        return false;
    gb_banded_args *args = &launch->args.banded;
    *args = banded_args(job);

    strips.width *= GB_PYRAMID_THREADS / GB_WARP * GB_PYRAMID_QUADS(args->source.encoding.channels);
    args->tiling = gb_set_strips(job, launch, &args->target, strips);

    return true;
}

bool gb_launch_reduce(gb_stage_job *job) {
    return launch_pyramid(job, "reduce", job->tables->stage.source.weighted, 0,
                          (gb_strips){GB_REDUCE_LANES, 1, 3});
}

bool gb_launch_expand(gb_stage_job *job) {
    return launch_pyramid(job, "expand", job->tables->stage.target.weighted, GB_EXPAND_SHARED,
                          (gb_strips){GB_WARP * GB_QUAD, 4, 4});
}

bool gb_launch_fixed(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    if (gb_tensor_can_run(job, gb_max(stage->x.taps, stage->y.taps) / 2))
        return gb_launch_tensor(job, stage->x, stage->y);
    gb_launch *launch = gb_add_launch(job, "fixed", 0, GB_FIXED_THREADS, GB_FIXED_SHARED);
    if (!launch)
        return false;
    gb_tensor_args *args = gb_set_tensor_args(job, launch, stage->x, stage->y);
    args->tiling = gb_set_tiles(launch, &args->target, GB_FIXED_WIDTH(stage->source.channels), GB_FIXED_ROWS);

    return true;
}
