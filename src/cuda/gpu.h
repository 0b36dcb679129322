/* The CUDA backend. */
#ifndef GB_CUDA_GPU_H
#define GB_CUDA_GPU_H

#include "plan/work.h"

typedef struct gb_gpu gb_gpu;

/* Starts the driver, which takes a fifth of a second. NULL on failure. `disable` holds GPUBLUR_DISABLE_*
 * bits. */
gb_gpu *gb_gpu_open(int ordinal, uint64_t disable, gb_error *error);
void gb_gpu_close(gb_gpu *gpu);

const char *gb_gpu_name(const gb_gpu *gpu);
double gb_gpu_startup_ms(const gb_gpu *gpu);

bool gb_gpu_run(gb_gpu *gpu, const gb_work *work, gb_timing *timing, gb_error *error);

/* Loads what a plan needs, so that its first rows are not held up. */
bool gb_gpu_warm_up(gb_gpu *gpu, const gb_plan *plan, gb_error *error);

/* Lets the GPU copy to and from host memory at full speed, and without holding up the caller. If this
 * fails, the memory still works. */
bool gb_gpu_pin(gb_gpu *gpu, void *memory, size_t size);
void gb_gpu_unpin(gb_gpu *gpu, void *memory);

#endif
