/* A plan's weights and curves in device memory. */
#ifndef GB_LIB_BACKENDS_GPU_TABLES_H
#define GB_LIB_BACKENDS_GPU_TABLES_H

#include "base/buffer.h"
#include "lib/backends/gpu/gpu.h"
#include "portable/args.h"

/* A stage whose pointers are device addresses, and its matrices in groups too. */
typedef struct gb_device_stage {
    gb_stage stage;
    gb_axis groups_x, groups_y;
} gb_device_stage;

typedef struct gb_tables {
    uint64_t plan_id;
    gb_device_buffer buffer;
    gb_buffer stages; /* a gb_device_stage for each of the plan's */
    gb_device_stage overlay;
} gb_tables;

/* Does nothing if the tables are already this plan's. */
bool gb_tables_load(gb_tables *tables, gb_gpu *gpu, const gb_plan *plan);

#endif
