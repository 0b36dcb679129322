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

static bool launch_resample(gb_stage_job *job, bool round_to_odd) {
    const gb_stage *stage = &job->tables->stage;
    gb_launch *launch = gb_add_launch(job, "resample", resample_variant(job->tables), GB_RESAMPLE_THREADS,
                                      GB_RESAMPLE_SHARED(stage->source.channels));
    if (!launch)
        return false;
    gb_banded_args *args = &launch->args.banded;
    *args = banded_args(job);
    args->round_to_odd = round_to_odd;
    /* Groups of rows are anchored to the image, so the first may begin above the target. */
    gb_surface whole_groups = args->target;
    whole_groups.window.rows.first -= job->target.rows.first % GB_GROUP;
    args->tiling =
        gb_set_tiles(launch, &whole_groups, groups_per_block(&args->groups_x) * GB_GROUP, GB_GROUP);
    return true;
}

static bool launch_filter(gb_stage_job *job, bool round_to_odd) {
    return gb_convolve_can_run(job) ? gb_launch_convolve(job, round_to_odd)
                                    : launch_resample(job, round_to_odd);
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

static bool launch_extend(gb_stage_job *job) {
    gb_launch *launch = gb_add_launch(job, "extend", 0, GB_OPERATION_THREADS, 0);
    if (!launch)
        return false;
    gb_banded_args *args = &launch->args.banded;
    *args = banded_args(job);
    args->tiling = gb_set_tiles(launch, &args->target, GB_OPERATION_THREADS / args->target.encoding.channels,
                                GB_EXTEND_ROWS);
    return true;
}

bool gb_launch_float(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    if (job->may_tune && stage->keeps_samples)
        return launch_extend(job);
    const bool decimates = stage->x.step > 1 && stage->y.step > 1;
    /* Only the kernel for float samples can snap. */
    const bool has_kernel = stage->source.type == GB_F32 || stage->x.snap == 0;
    if (job->may_tune && decimates && has_kernel && stage->source_width >= GB_QUAD)
        return launch_decimate(job);
    return launch_filter(job, false);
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

static void make_identity(gb_axis *axis, gb_axis *groups) {
    *axis = (gb_axis){.source_size = axis->size, .size = axis->size, .taps = 1, .step = 1};
    *groups = (gb_axis){.taps = GB_GROUP, .step = GB_GROUP};
}

/* The fixed-point sums are exact in float too. So without tensor cores each pass is one launch of a
 * float kernel, with 16-bit samples between them. */
static bool launch_fixed_as_floats(gb_stage_job *job) {
    gb_device_stage across = *job->tables, down = *job->tables;
    gb_encoding between = across.stage.target;
    between.type = GB_U16;
    between.max = UINT16_MAX;
    between.scale = 1 << GB_EXTRA_BITS;
    across.stage.target = down.stage.source = between;
    down.stage.target.scale = 1 / between.scale;
    make_identity(&across.stage.y, &across.groups_y);
    make_identity(&down.stage.x, &down.groups_x);

    gb_stage_job first = *job, second = *job;
    first.tables = &across;
    second.tables = &down;
    const size_t row_bytes = (size_t)across.stage.width * (size_t)gb_pixel_bytes(&between);
    if (!gb_device_reserve_rows(job->device, job->spare, row_bytes,
                                gb_stage_source_rows(&down.stage, job->target.rows), &first.target))
        return false;
    second.source = first.target;
    return launch_filter(&first, true) && launch_filter(&second, false);
}

bool gb_launch_fixed(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    if (gb_tensor_can_run(job, gb_max(stage->x.taps, stage->y.taps) / 2))
        return gb_launch_tensor(job, stage->x, stage->y);
    return launch_fixed_as_floats(job);
}
