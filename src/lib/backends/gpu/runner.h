/* Runs work on a GPU, wherever its rows are. */
#ifndef GB_LIB_BACKENDS_GPU_RUNNER_H
#define GB_LIB_BACKENDS_GPU_RUNNER_H

#include "lib/backends/gpu/program.h"

/* It begins as zeros, but for its GPU and its workspace's `disable`. */
typedef struct gb_runner {
    gb_gpu *gpu;
    gb_workspace workspace;
    gb_device_buffer inputs[GB_MAX_WORK_INPUTS], output;
    gb_program program;
} gb_runner;

/* A backend's `run` and `warm_up`. */
bool gb_runner_run(gb_runner *runner, const gb_work *work, gb_timing *timing);
bool gb_runner_warm_up(gb_runner *runner, const gb_plan *plan);

void gb_runner_free(gb_runner *runner);

#endif
