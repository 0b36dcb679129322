#include "lib/backends/cuda/tuned.h"

#include "lib/backends/cuda/probe.h"

bool gb_launch_tuned(gb_stage_job *job) {
    static bool (*const methods[])(gb_stage_job *) = {
        [GB_METHOD_FLOAT] = gb_launch_tuned_float,
        [GB_METHOD_FLOAT_ROWS_FIRST] = gb_launch_warp_interpolate,
        [GB_METHOD_FIXED] = gb_launch_portable,
        [GB_METHOD_REDUCE] = gb_launch_warp_reduce,
        [GB_METHOD_EXPAND] = gb_launch_warp_expand,
        [GB_METHOD_BOX] = gb_launch_warp_box,
        [GB_METHOD_INTEGER_BOX] = gb_launch_integer_box,
        [GB_METHOD_EXTREME] = gb_launch_portable,
        [GB_METHOD_OPERATION] = gb_launch_portable,
    };
    const gb_stage *stage = job->planned;
    if (job->disable & GPUBLUR_DISABLE_TUNED_GPU)
        return gb_launch_portable(job);
    const bool wants_tensor = !(job->disable & GPUBLUR_DISABLE_TENSOR) &&
                              (stage->method == GB_METHOD_FIXED || gb_box_is_of_bytes(stage));
    if (wants_tensor && !gb_probe_tensor_cores(gb_device_of(job->gpu)))
        return false;
    return wants_tensor && gb_tensor_can_run(job) ? gb_launch_tensor(job, NULL) : methods[stage->method](job);
}
