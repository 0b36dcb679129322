/* Turning a stage into kernel launches. All of a job's launches are prepared before any is queued, so
 * that loading a module or growing a buffer never stalls the GPU, and is not timed as filtering. */
#ifndef GB_LIB_BACKENDS_CUDA_LAUNCH_H
#define GB_LIB_BACKENDS_CUDA_LAUNCH_H

#include "args.h"
#include "lib/backends/cuda/tables.h"

typedef struct gb_launch {
    cu_function function;
    int blocks, threads, shared_bytes;
    bool may_be_slow; /* an operation, whose cost may grow with its radius */
    union {
        gb_banded_args banded;
        gb_convolve_args convolve;
        gb_tensor_args tensor;
        gb_box_args box;
        gb_operation_args operation;
    } args;
} gb_launch;

/* No method takes more than two launches, and a plan with an overlay has one stage. */
enum {
    GB_MAX_LAUNCHES = 2 * GB_MAX_STAGES
};

typedef struct gb_launch_list {
    gb_launch launches[GB_MAX_LAUNCHES];
    int count;
} gb_launch_list;

/* One stage to be added to a list. */
typedef struct gb_stage_job {
    gb_device *device;
    gb_launch_list *list;
    const gb_device_stage *tables;
    gb_window source, target, original;
    gb_device_buffer *spare; /* for use within the stage */
    bool may_tune, may_use_tensor;
    const gb_radii *radii;     /* for the 8-bit convolutions, in place of the stage's weights; may be NULL */
    int *translucent;          /* where a kernel can report that it saw translucency; NULL if nobody asks */
    bool reports_translucency; /* set by a method whose kernel does */
} gb_stage_job;

/* The methods. Each is false on failure. */
bool gb_launch_float(gb_stage_job *job);
bool gb_launch_float_rows_first(gb_stage_job *job);
bool gb_launch_fixed(gb_stage_job *job);
bool gb_launch_reduce(gb_stage_job *job);
bool gb_launch_expand(gb_stage_job *job);
bool gb_launch_box(gb_stage_job *job);
bool gb_launch_integer_box(gb_stage_job *job);
bool gb_launch_operation(gb_stage_job *job);

/* For a float stage. */
bool gb_convolve_can_run(const gb_stage_job *job);
bool gb_launch_convolve(gb_stage_job *job);

/* For both 8-bit methods, given as two axes of which a box's have only their sizes, taps and edge. */
bool gb_tensor_can_run(const gb_stage_job *job, int reach);
bool gb_launch_tensor(gb_stage_job *job, gb_axis x, gb_axis y);

/* For tensor.cu and fixed.cu. */
gb_tensor_args *gb_set_tensor_args(gb_stage_job *job, gb_launch *launch, gb_axis x, gb_axis y);

/* Appends a launch of the module `family`_`channels`_`variant`, or of the stage's own source. NULL on
 * failure. */
gb_launch *gb_add_launch(gb_stage_job *job, const char *family, int variant, int threads, int shared_bytes);

gb_surface gb_make_surface(gb_window window, gb_encoding encoding, int width);
gb_surface gb_source_surface(const gb_stage_job *job);
gb_surface gb_target_surface(const gb_stage_job *job);

/* Cuts a surface into tiles of a given size, and gives the launch a block for each. */
gb_tiling gb_set_tiles(gb_launch *launch, const gb_surface *target, int width, int height);

/* For kernels that walk down strips: the shape of a strip, and what it costs to start one. */
typedef struct gb_strips {
    int width;
    int height_step; /* heights are multiples of this */
    int start_rows;  /* starting a strip costs as much as this many rows */
} gb_strips;

/* Picks the height at which whole waves of blocks finish soonest. */
gb_tiling gb_set_strips(const gb_stage_job *job, gb_launch *launch, const gb_surface *target,
                        gb_strips strips);

#endif
