/* The launches that do some work whose rows are in device memory. */
#ifndef GB_LIB_BACKENDS_GPU_PROGRAM_H
#define GB_LIB_BACKENDS_GPU_PROGRAM_H

#include "lib/backends/gpu/launch.h"
#include "lib/plan/work.h"

/* What programs use, kept from one to the next. */
typedef struct gb_workspace {
    gb_tables tables;
    gb_device_buffer slots[GB_MAX_PLAN_SLOTS];
    gb_device_buffer spare[2]; /* for a stage, and for its overlay */
    uint64_t disable;
} gb_workspace;

typedef struct gb_program {
    gb_work work;
    gb_launch_list main, overlay;
    bool overlay_on_demand; /* only if the main launches set gb_gpu.translucent */
} gb_program;

/* Loads the kernels and tables, and makes room. With `on_demand`, the caller is ready to wait for the
 * main launches to learn whether the overlay is needed. */
bool gb_program_prepare(gb_program *program, gb_gpu *gpu, gb_workspace *workspace, const gb_work *work,
                        bool on_demand);

bool gb_program_queue_main(gb_program *program, gb_gpu *gpu);
bool gb_program_queue_overlay(gb_program *program, gb_gpu *gpu);

void gb_program_free(gb_program *program);
void gb_workspace_free(gb_workspace *workspace, gb_gpu *gpu);

#endif
