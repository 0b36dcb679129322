/* The methods that are running sums. */
#include "lib/backends/cuda/launch.h"

/* From here on, summing the rows in blocks first is cheaper than every strip reading its first window. */
enum {
    ROW_BLOCKS_FROM_RADIUS = 40
};

static gb_box_args *add_box_launch(gb_stage_job *job, gb_launch *launch) {
    const gb_stage *stage = &job->tables->stage;
    launch->args.box = (gb_box_args){.source = gb_source_surface(job),
                                     .target = gb_target_surface(job),
                                     .x = stage->box_x,
                                     .y = stage->box_y};
    return &launch->args.box;
}

static bool launch_columns(gb_stage_job *job, const gb_surface *means) {
    const gb_stage *stage = &job->tables->stage;
    gb_launch *launch = gb_add_launch(job, "box_columns", stage->handles_non_finite, GB_BOX_THREADS, 0);
    if (!launch)
        return false;
    gb_box_args *args = add_box_launch(job, launch);
    args->target = *means;
    const gb_strips strips = {GB_BOX_THREADS, 4, gb_min(2 * stage->box_y.radius, stage->height) / 3 + 4};
    args->tiling = gb_set_strips(job, launch, means, strips);
    return true;
}

static bool launch_rows(gb_stage_job *job, const gb_surface *means) {
    const gb_stage *stage = &job->tables->stage;
    const int warps = GB_BOX_THREADS / GB_WARP;
    gb_launch *launch = gb_add_launch(job, "box_rows", stage->handles_non_finite, GB_BOX_THREADS,
                                      warps * GB_STAGING_BYTES(gb_pixel_bytes(&stage->target)));
    if (!launch)
        return false;
    gb_box_args *args = add_box_launch(job, launch);
    args->source = *means;
    /* Long enough that summing the first window is a small part of the work. */
    const int length = gb_round_up(gb_max(2048, 16 * stage->box_x.radius), GB_WARP * GB_QUAD);
    args->tiling = gb_set_tiles(launch, &args->target, length, warps);
    return true;
}

bool gb_launch_box(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    const gb_encoding working = gb_working_encoding(stage->source.channels);
    gb_window window;
    if (!gb_device_reserve_rows(job->device, job->spare,
                                (size_t)stage->width * (size_t)gb_pixel_bytes(&working), job->target.rows,
                                &window))
        return false;
    const gb_surface means = gb_make_surface(window, working, stage->width);
    return launch_columns(job, &means) && launch_rows(job, &means);
}

/* The shape of byte_box.cu's blocks: a tile and the halo on both sides. */
typedef struct block_shape {
    int width, threads;
} block_shape;

/* Has no threads if the halo would take up most of any block. */
static block_shape shape_byte_box(const gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    const int halo = GB_BYTE_BOX_HALO(stage->box_x.radius);
    /* Small blocks wait less at their barriers, and large ones waste less on the halo. */
    int threads = stage->box_x.radius <= 128 ? 128 : GB_BYTE_BOX_MAX_THREADS;
    while (GB_BYTE_BOX_SHARED(stage->source.channels, threads) > job->device->shared_limit)
        threads -= GB_WARP;
    const int widest = (threads * GB_BYTE_BOX_COLUMNS - 2 * halo) / 16 * 16;
    if (widest < 2 * threads)
        return (block_shape){0, 0};
    const int width = gb_round_up(gb_ceil_div(stage->width, gb_ceil_div(stage->width, widest)), 16);
    return (block_shape){width, gb_round_up(gb_ceil_div(width + 2 * halo, GB_BYTE_BOX_COLUMNS), GB_WARP)};
}

static bool launch_row_blocks(gb_stage_job *job, gb_window *sums) {
    const gb_stage *stage = &job->tables->stage;
    const gb_span blocks = {gb_ceil_div(job->source.rows.first, GB_ROW_BLOCK),
                            job->source.rows.end / GB_ROW_BLOCK};
    if (stage->box_y.radius < ROW_BLOCKS_FROM_RADIUS || blocks.first >= blocks.end)
        return true;
    if (!gb_device_reserve_rows(job->device, job->spare, (size_t)stage->width * stage->source.channels * 2,
                                blocks, sums))
        return false;
    gb_launch *launch = gb_add_launch(job, "row_blocks", 0, GB_BOX_THREADS, 0);
    if (!launch)
        return false;
    gb_box_args *args = add_box_launch(job, launch);
    args->target.window = *sums;
    args->tiling = gb_set_tiles(launch, &args->target, GB_BOX_THREADS * GB_QUAD, 1);
    return true;
}

static bool launch_one_pass(gb_stage_job *job, block_shape shape) {
    const gb_stage *stage = &job->tables->stage;
    gb_window row_blocks = {0};
    if (!launch_row_blocks(job, &row_blocks))
        return false;
    gb_launch *launch = gb_add_launch(job, "byte_box", 0, shape.threads,
                                      GB_BYTE_BOX_SHARED(stage->source.channels, shape.threads));
    if (!launch)
        return false;
    gb_box_args *args = add_box_launch(job, launch);
    args->row_blocks = row_blocks;
    args->translucent = job->translucent;
    const gb_strips strips = {shape.width, 1, gb_min(stage->box_y.radius, ROW_BLOCKS_FROM_RADIUS) / 2 + 2};
    args->tiling = gb_set_strips(job, launch, &args->target, strips);
    job->reports_translucency = true;
    return true;
}

static gb_axis as_taps(const gb_box *box) {
    return (gb_axis){
        .source_size = box->size, .size = box->size, .taps = 2 * box->radius + 1, .edge = box->edge};
}

bool gb_launch_byte_box(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    if (gb_tensor_can_run(job, gb_max(stage->box_x.radius, stage->box_y.radius)))
        return gb_launch_tensor(job, as_taps(&stage->box_x), as_taps(&stage->box_y));
    /* byte_box.cu needs the sources of any four columns of the extended image to lie within one quad. */
    const bool quads_hold =
        stage->width >= GB_QUAD && (stage->box_x.edge != GB_WRAP || stage->width % GB_QUAD == 0);
    const block_shape shape = shape_byte_box(job);
    return job->may_tune && quads_hold && shape.threads > 0 ? launch_one_pass(job, shape)
                                                            : gb_launch_box(job);
}
