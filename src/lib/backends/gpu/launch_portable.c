/* Each method, with the kernels of kernels/portable. */
#include "lib/backends/gpu/launch.h"

enum {
    THREADS = GB_OPERATION_THREADS,
    WALKED_ROWS = 64
};

/* ---- Banded matrices ---- */

/* As many groups as one round's source columns serve; if those are few, a block's fill in more rounds. */
static int groups_per_block(const gb_axis *groups, int threads, bool enlarges) {
    const int most = (enlarges ? 4 : 1) * threads / GB_GROUP;
    if (groups->pace && 2 * groups->taps <= threads)
        return (int)gb_min_size((size_t)((threads - groups->taps) * GB_PACE_ONE / groups->pace) + 1,
                                (size_t)most);
    if (groups->step == 0 || 2 * groups->taps > threads)
        return gb_max(most * GB_GROUP / gb_max(groups->step, GB_GROUP), 4);
    return gb_min((threads - groups->taps) / groups->step + 1, most);
}

/* By so many groups in a row, wherever they begin. */
static int most_read(const gb_axis *groups, int count) {
    return groups->taps + (groups->pace ? (int)(((count - 1) * groups->pace + GB_PACE_ONE - 1) / GB_PACE_ONE)
                                        : (count - 1) * groups->step);
}

static bool launch_resample(gb_stage_job *job) {
    const gb_device_stage *tables = job->tables;
    const int channels = tables->stage.source.channels;
    int threads = GB_RESAMPLE_THREADS;
    while (GB_RESAMPLE_SHARED(channels, threads) > job->gpu->shared_limit)
        threads /= 2;
    const gb_axis *x = &tables->stage.x;
    const bool enlarges = x->pace && x->pace < GB_PACE_ONE && x->taps <= GB_ENLARGING_TAPS &&
                          2 * tables->groups_x.taps <= threads && !tables->stage.handles_non_finite;
    const gb_span groups = {0, groups_per_block(&tables->groups_x, threads, enlarges)};
    const int variant = enlarges                                              ? GB_RESAMPLE_ENLARGING
                        : tables->stage.handles_non_finite                    ? GB_RESAMPLE_NON_FINITE
                        : most_read(&tables->groups_x, groups.end) <= threads ? GB_RESAMPLE_ONE_ROUND
                                                                              : GB_RESAMPLE_GENERAL;
    gb_launch *launch =
        gb_add_launch(job, "resample", variant, threads, GB_RESAMPLE_SHARED(channels, threads));
    if (!launch)
        return false;
    /* Groups of rows are anchored to the image, so the first may begin above the target. */
    gb_surface whole_groups = launch->args.stage.target;
    whole_groups.window.rows.first -= job->target.rows.first % GB_GROUP;
    launch->args.stage.tiling = gb_set_tiles(launch, &whole_groups, groups.end * GB_GROUP, GB_GROUP);
    return true;
}

static bool launch_float(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    if (stage->keeps_samples)
        return gb_add_tiled_launch(
            job, "extend", 0,
            (gb_block_shape){THREADS, THREADS / gb_pixel_bytes(&stage->source) * 4, GB_EXTEND_ROWS, 0});
    if (stage->is_conversion)
        return gb_add_tiled_launch(job, "convert", 0, (gb_block_shape){THREADS, THREADS, GB_CONVERT_ROWS, 0});
    return launch_resample(job);
}

static bool launch_rows_first(gb_stage_job *job) {
    return gb_add_tiled_launch(job, "interpolate", 0, (gb_block_shape){THREADS, THREADS, WALKED_ROWS, 0});
}

static bool launch_fixed(gb_stage_job *job) {
    int threads = GB_FIXED_THREADS;
    while (GB_FIXED_SHARED(threads) > job->gpu->shared_limit)
        threads /= 2;
    job->reports_translucency = true;
    return gb_add_tiled_launch(job, "fixed", 0,
                               (gb_block_shape){threads,
                                                GB_FIXED_WIDTH(job->planned->source.channels, threads),
                                                GB_FIXED_ROWS, GB_FIXED_SHARED(threads)});
}

static bool launch_reduce(gb_stage_job *job) {
    const gb_encoding *source = &job->planned->source;
    return gb_add_tiled_launch(
        job, "reduce", source->weighted,
        (gb_block_shape){THREADS, GB_REDUCE_CELLS(source->channels), GB_REDUCE_ROWS, GB_REDUCE_SHARED});
}

static bool launch_expand(gb_stage_job *job) {
    const gb_encoding *target = &job->planned->target;
    return gb_add_tiled_launch(job, "expand", target->weighted,
                               (gb_block_shape){THREADS, THREADS / target->channels * 4, WALKED_ROWS, 0});
}

/* ---- Running sums ---- */

bool gb_launch_box_columns(gb_stage_job *job, int variant, gb_surface *means) {
    const gb_stage *stage = job->planned;
    const gb_encoding working = gb_working_encoding(stage->source.channels);
    gb_window window;
    if (!gb_gpu_reserve_rows(job->gpu, job->spare, (size_t)stage->width * (size_t)gb_pixel_bytes(&working),
                             job->target.rows, &window))
        return false;
    gb_launch *launch = gb_add_launch(job, "box_columns", variant, THREADS, 0);
    if (!launch)
        return false;
    launch->args.stage.target = *means = gb_make_surface(window, working, stage->width);
    const gb_strips strips = {THREADS, 4, gb_min(2 * stage->box_y.radius, stage->height) / 3 + 4};
    launch->args.stage.tiling = gb_set_strips(job, launch, means, strips);
    return true;
}

static bool launch_box(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    const int variant = stage->method == GB_METHOD_INTEGER_BOX ? GB_BOX_OF_INTEGERS
                        : stage->handles_non_finite            ? GB_BOX_OF_ANY
                                                               : GB_BOX_OF_FINITE;
    /* Long enough that summing the first window is a small part of the work. */
    gb_block_shape block = {GB_BOX_ROW_THREADS(variant),
                            gb_round_up(gb_max(4096, 16 * stage->box_x.radius), THREADS * GB_SCAN_EACH), 1,
                            0};
    while ((block.shared_bytes = GB_SCAN_SHARED(stage->source.channels, block.threads,
                                                GB_BOX_SUM_BYTES(variant))) > job->gpu->shared_limit)
        block.threads /= 2;
    gb_surface means;
    gb_launch *launch = gb_launch_box_columns(job, variant, &means)
                            ? gb_add_tiled_launch(job, "box_rows", variant, block)
                            : NULL;
    if (launch)
        launch->args.stage.source = means;
    job->reports_translucency = gb_box_is_of_bytes(stage);
    return launch != NULL;
}

/* ---- Filters' own kernels ---- */

static bool launch_operation(gb_stage_job *job) {
    gb_block_shape block = job->planned->block;
    while (block.shared_bytes > job->gpu->shared_limit)
        block = (gb_block_shape){block.threads / 2, block.width / 2, block.height, block.shared_bytes / 2};
    gb_launch *launch = gb_add_tiled_launch(job, job->planned->operation->kernel, 0, block);
    if (launch)
        launch->may_be_slow = true;
    return launch != NULL;
}

bool gb_launch_portable(gb_stage_job *job) {
    static bool (*const methods[])(gb_stage_job *) = {
        [GB_METHOD_FLOAT] = launch_float,        [GB_METHOD_FLOAT_ROWS_FIRST] = launch_rows_first,
        [GB_METHOD_FIXED] = launch_fixed,        [GB_METHOD_REDUCE] = launch_reduce,
        [GB_METHOD_EXPAND] = launch_expand,      [GB_METHOD_BOX] = launch_box,
        [GB_METHOD_INTEGER_BOX] = launch_box,    [GB_METHOD_OPERATION] = launch_operation,
        [GB_METHOD_EXTREME] = gb_launch_extreme,
    };
    return methods[job->planned->method](job);
}
