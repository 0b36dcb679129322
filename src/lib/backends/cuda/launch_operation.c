/* GB_METHOD_OPERATION. */
#include "lib/backends/cuda/launch.h"

bool gb_launch_operation(gb_stage_job *job) {
    const gb_stage *stage = &job->tables->stage;
    gb_launch *launch =
        gb_add_launch(job, stage->operation->kernel, 0, stage->block.threads, stage->block.shared_bytes);
    if (!launch)
        return false;
    launch->may_be_slow = true;
    gb_operation_args *args = &launch->args.operation;
    *args = (gb_operation_args){.source = gb_source_surface(job),
                                .target = gb_target_surface(job),
                                .original = gb_make_surface(job->original, stage->original, stage->width),
                                .source_height = stage->source_height,
                                .parameters = stage->parameters};
    args->tiling = gb_set_tiles(launch, &args->target, stage->block.width, stage->block.height);
    return true;
}
