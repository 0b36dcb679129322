/* Launches of the kernels in kernels/cuda, which stand in for portable ones where they are faster. Each is
 * false on failure. */
#ifndef GB_LIB_BACKENDS_CUDA_TUNED_H
#define GB_LIB_BACKENDS_CUDA_TUNED_H

#include <string.h>

#include "cuda/args.h"
#include "lib/backends/cuda/device.h"
#include "lib/backends/gpu/launch.h"

_Static_assert(sizeof(gb_tensor_args) <= GB_MOST_ARGUMENT_BYTES, "a launch holds the largest arguments");

#define GB_SET_ARGUMENTS(launch, arguments) memcpy((launch)->args.other, &(arguments), sizeof(arguments))

/* gb_gpu_calls.launch_stage. */
bool gb_launch_tuned(gb_stage_job *job);

bool gb_launch_tuned_float(gb_stage_job *job);
bool gb_launch_warp_interpolate(gb_stage_job *job);
bool gb_launch_warp_reduce(gb_stage_job *job);
bool gb_launch_warp_expand(gb_stage_job *job);
bool gb_launch_warp_box(gb_stage_job *job);
bool gb_launch_integer_box(gb_stage_job *job);

/* For a float stage. */
bool gb_convolve_can_run(const gb_stage_job *job);
bool gb_launch_convolve(gb_stage_job *job);

/* For both 8-bit methods, once the tensor cores have been probed. The radii take the place of the stage's
 * weights, and may be NULL. */
bool gb_tensor_can_run(const gb_stage_job *job);
bool gb_launch_tensor(gb_stage_job *job, const gb_radii *radii);
bool gb_launch_fixed_batch(gb_stage_job *job, const gb_radii *radii);

#endif
