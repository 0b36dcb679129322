/* GB_METHOD_EXTREME: down the columns into the spare buffer, and then along the rows. */
#include "lib/backends/gpu/launch.h"

enum {
    MOST_DIRECT_REACH =
        2, /* so few rows are quicker to read again and again than to give a kernel of their own */
    LINE_BYTES = 4 * GB_EXTREME_WORDS - 16
};

static bool launch_columns(gb_stage_job *job, gb_surface *extremes) {
    const gb_stage *stage = job->planned;
    gb_window window;
    gb_launch *launch =
        gb_gpu_reserve_rows(job->gpu, job->spare, gb_source_row_bytes(stage), job->target.rows, &window)
            ? gb_add_launch(job, "extreme_columns", stage->source.type, GB_OPERATION_THREADS, 0)
            : NULL;
    if (!launch)
        return false;
    gb_stage_args *args = &launch->args.stage;
    args->target = *extremes = gb_make_surface(window, stage->source, stage->width);
    args->target.width = (int)((gb_source_row_bytes(stage) + 3) / 4);
    args->tiling = gb_set_tiles(launch, &args->target, GB_OPERATION_THREADS, stage->y.taps);
    launch->may_be_slow = true;
    return true;
}

static bool is_small_square(const gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    const int reach = stage->parameters.reach_x;
    return reach == stage->parameters.reach_y && reach > 0 && reach <= GB_MOST_SQUARE_REACH &&
           gb_pixel_bytes(&stage->source) % 4 == 0 && stage->x.edge != GB_ZERO && stage->y.edge != GB_ZERO &&
           gb_make_surface(job->source, stage->source, stage->width).alignment >= 4 &&
           gb_make_surface(job->target, stage->target, stage->width).alignment >= 4;
}

static bool launch_square(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    gb_launch *launch = gb_add_launch(job, "extreme_square", stage->source.type, GB_OPERATION_THREADS, 0);
    if (!launch)
        return false;
    gb_stage_args *args = &launch->args.stage;
    args->target.width = (int)(gb_source_row_bytes(stage) / 4);
    args->tiling = gb_set_tiles(launch, &args->target, GB_OPERATION_THREADS, GB_SQUARE_ROWS);
    return true;
}

bool gb_launch_extreme(gb_stage_job *job) {
    const gb_stage *stage = job->planned;
    if (is_small_square(job))
        return launch_square(job);
    const bool is_tall = stage->parameters.reach_y > MOST_DIRECT_REACH;
    gb_surface extremes;
    gb_launch *launch =
        !is_tall || launch_columns(job, &extremes)
            ? gb_add_launch(job, "extreme_rows", stage->source.type, GB_EXTREME_THREADS, GB_EXTREME_SHARED)
            : NULL;
    if (!launch)
        return false;
    gb_stage_args *args = &launch->args.stage;
    if (is_tall) {
        args->source = extremes;
        args->parameters.reach_y = 0;
    }
    const int pixel = gb_pixel_bytes(&stage->source),
              parts = gb_ceil_div(stage->x.taps, LINE_BYTES / 2 / pixel),
              part = gb_ceil_div(stage->x.taps, parts), widest = (LINE_BYTES - part * pixel) / 16 * 16;
    args->parameters.options[1] = part;
    launch->may_be_slow = true;
    args->target.width *= pixel;
    const int across = gb_ceil_div(args->target.width, widest);
    args->tiling =
        gb_set_tiles(launch, &args->target, gb_round_up(gb_ceil_div(args->target.width, across), 16), 1);
    return true;
}
