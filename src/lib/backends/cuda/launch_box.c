/* The methods that are running sums. */
#include "lib/backends/cuda/launch.h"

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
    while (shared_bytes(stage, threads) > job->device->shared_limit)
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
    if (!gb_device_reserve_rows(job->device, job->spare, row_bytes, (gb_span){0, count}, &box->segments))
        return false;
    gb_launch *launch = gb_add_launch(job, "box_segments", kind_of(stage), GB_BOX_THREADS,
                                      GB_COLUMN_TABLE_BYTES(channels, GB_BOX_THREADS));
    if (!launch)
        return false;
    gb_box_args *args = &launch->args.box;
    *args = *box;
    args->target = (gb_surface){.window.rows = {top, top + count * height}, .width = width};
    args->tiling = gb_set_tiles(launch, &args->target, GB_BOX_THREADS * columns, height);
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
    gb_box_args *args = add_box_launch(job, launch);
    args->translucent = job->translucent;
    job->reports_translucency = true;
    const int window = 2 * stage->box_y.radius + 1;
    const gb_strips strips = {shape.width, 1, gb_min(window, 64) / 3 + 2};
    const int height = tile_height(window, gb_set_strips(job, launch, &args->target, strips).height);
    args->tiling = gb_set_tiles(launch, &args->target, shape.width, height);
    return window < 2 * height || launch_segments(job, args);
}

static gb_axis as_taps(const gb_box *box) {
    return (gb_axis){
        .source_size = box->size, .size = box->size, .taps = 2 * box->radius + 1, .edge = box->edge};
}

bool gb_launch_integer_box(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    if (gb_tensor_can_run(job, gb_max(stage->box_x.radius, stage->box_y.radius)))
        return gb_launch_tensor(job, as_taps(&stage->box_x), as_taps(&stage->box_y));
    /* Segments are of the extended image, which under a very tall window would be mostly repetition. */
    const bool suits = job->may_tune && stage->box_y.radius <= 2 * stage->height;
    const block_shape shape = shape_block(job);
    return suits && shape.threads > 0 ? launch_one_pass(job, shape) : gb_launch_box(job);
}
