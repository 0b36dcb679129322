/* A plan's weights and curves in device memory. */
#ifndef GB_LIB_BACKENDS_CUDA_TABLES_H
#define GB_LIB_BACKENDS_CUDA_TABLES_H

#include "args.h"
#include "lib/backends/cuda/device.h"
#include "lib/plan/plan.h"

/* A stage whose pointers are device addresses, and its matrices in the other forms of kernels/args.h. */
typedef struct gb_device_stage {
    gb_stage stage;
    gb_axis groups_x, groups_y;
    gb_centred_weights centred_x, centred_y; /* of axes that are short enough */
} gb_device_stage;

typedef struct gb_tables {
    uint64_t plan_id;
    gb_device_buffer buffer;
    gb_device_stage stages[GB_MAX_STAGES], overlay;
} gb_tables;

/* Does nothing if the tables are already this plan's. */
bool gb_tables_load(gb_tables *tables, gb_device *device, const gb_plan *plan);

#endif
