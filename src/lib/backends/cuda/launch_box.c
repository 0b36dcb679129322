/* The methods that are running sums. */
#include "lib/backends/cuda/tuned.h"

static gb_box_args box_args(const gb_launch *launch) {
    const gb_stage_args *usual = &launch->args.stage;
    return (gb_box_args){usual->source, usual->target, usual->tiling,
                         usual->box_x,  usual->box_y,  .translucent = usual->translucent};
}

bool gb_launch_warp_box(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    const int warps = GB_BOX_THREADS / GB_WARP;
    /* Long enough that summing the first window is a small part of the work. */
    const gb_block_shape block = {GB_BOX_THREADS,
                                  gb_round_up(gb_max(2048, 16 * stage->box_x.radius), GB_WARP * GB_QUAD),
                                  warps, warps * GB_STAGING_BYTES(gb_pixel_bytes(&stage->target))};
    gb_surface means;
    if (!gb_launch_box_columns(job, stage->handles_non_finite ? GB_BOX_OF_ANY : GB_BOX_OF_FINITE, &means))
        return false;
    gb_launch *launch = gb_add_tiled_launch(job, "warp_box_rows", stage->handles_non_finite, block);
    if (!launch)
        return false;
    gb_box_args args = box_args(launch);
    args.source = means;
    GB_SET_ARGUMENTS(launch, args);
    return true;
}

/* The shape of integer_box.cu's blocks: a tile and the halo on both sides. */
typedef struct block_shape {
    int width, threads;
} block_shape;

static int kind_of(const gb_stage *stage) {
    if (stage->source.curve || stage->source.weighted)
        return stage->source.curve ? GB_BOX_OF_LIGHT : GB_BOX_OF_WEIGHTED;
    return stage->source.type == GB_U16 ? GB_BOX_OF_SHORTS : GB_BOX_OF_BYTES;
}

static int shared_bytes(const gb_stage *stage, int threads) {
    return GB_INTEGER_BOX_SHARED(stage->source.channels, gb_pixel_bytes(&stage->target), threads);
}

/* Has no threads if the halo would take up most of any block. */
static block_shape shape_block(const gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    const int columns = GB_INTEGER_BOX_COLUMNS(stage->source.channels);
    const int halo = GB_INTEGER_BOX_HALO(stage->source.channels, stage->box_x.radius);
    /* Small blocks wait less at their barriers, and large ones waste less on the halo. */
    int threads = 64;
    while (threads < GB_INTEGER_BOX_MAX_THREADS && threads * columns < 12 * halo)
        threads *= 2;
    while (shared_bytes(stage, threads) > job->gpu->shared_limit)
        threads -= GB_WARP;
    const int widest = (threads * columns - 2 * halo) / 16 * 16;
    if (4 * widest < threads * columns)
        return (block_shape){0, 0};
    const int width = gb_round_up(gb_ceil_div(stage->width, gb_ceil_div(stage->width, widest)), 16);
    return (block_shape){width, gb_round_up(gb_ceil_div(width + 2 * halo, columns), GB_WARP)};
}

/* If the window is a whole number of tiles high, the row that leaves one tile's window enters another's at
 * the same time, and the cache serves one of them. Short tiles keep those two close in time, and tall ones
 * have fewer segments to add up. `filling` is the height that fills the GPU best. */
static int tile_height(int window, int filling) {
    enum {
        SHORT = 16,
        LEAST_SEGMENTED = 40,
        USUAL_SEGMENTS = 4,
        MOST_SEGMENTS = 32
    };
    const int good = gb_max(window < LEAST_SEGMENTED ? window : window / USUAL_SEGMENTS, SHORT);
    /* Just below `filling`, a few blocks would be left over for a wave of their own. */
    const int wanted = 7 * good > 5 * filling ? filling : good;
    const int count = gb_min(window / wanted, MOST_SEGMENTS);
    return gb_min(count > 0 ? window / count : wanted, GB_MAX_SEGMENT_ROWS);
}

static bool launch_segments(gb_stage_job *job, gb_box_args *box) {
    const gb_stage *stage = &job->tables->stage;
    const int channels = stage->source.channels, columns = GB_INTEGER_BOX_COLUMNS(channels),
              height = box->tiling.height;
    const int count = box->tiling.down - 1 + (2 * box->y.radius + 1) / height,
              top = job->target.rows.first - box->y.radius;
    const int width = stage->width + 2 * GB_INTEGER_BOX_HALO(channels, box->x.radius);
    const size_t row_bytes =
        (size_t)gb_ceil_div(width, columns) * GB_SEGMENT_WORDS(channels, kind_of(stage)) * 4;
    if (!gb_gpu_reserve_rows(job->gpu, job->spare, row_bytes, (gb_span){0, count}, &box->segments))
        return false;
    gb_launch *launch = gb_add_launch(job, "box_segments", kind_of(stage), GB_BOX_THREADS,
                                      GB_COLUMN_TABLE_BYTES(channels, GB_BOX_THREADS));
    if (!launch)
        return false;
    gb_box_args args = *box;
    args.target = (gb_surface){.window.rows = {top, top + count * height}, .width = width};
    args.tiling = gb_set_tiles(launch, &args.target, GB_BOX_THREADS * columns, height);
    GB_SET_ARGUMENTS(launch, args);
    GB_SET_ARGUMENTS(launch - 1, *box);
    /* It was added second, because it needs the other's tiles. */
    const gb_launch segments = *launch;
    launch[0] = launch[-1];
    launch[-1] = segments;
    return true;
}

static bool launch_one_pass(gb_stage_job *job, block_shape shape) {
    const gb_stage *stage = &job->tables->stage;
    gb_launch *launch =
        gb_add_launch(job, "integer_box", kind_of(stage), shape.threads, shared_bytes(stage, shape.threads));
    if (!launch)
        return false;
    gb_box_args args = box_args(launch);
    job->reports_translucency = true;
    const int window = 2 * stage->box_y.radius + 1;
    const gb_strips strips = {shape.width, 1, gb_min(window, 64) / 3 + 2};
    const int height = tile_height(window, gb_set_strips(job, launch, &args.target, strips).height);
    args.tiling = gb_set_tiles(launch, &args.target, shape.width, height);
    GB_SET_ARGUMENTS(launch, args);
    return window < 2 * height || launch_segments(job, &args);
}

bool gb_launch_integer_box(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    /* Segments are of the extended image, which under a very tall window would be mostly repetition. */
    const bool suits = stage->box_y.radius <= 2 * stage->height;
    const block_shape shape = shape_block(job);
    return suits && shape.threads > 0 ? launch_one_pass(job, shape) : gb_launch_portable(job);
}
