/* Turning a stage into kernel launches. All of a job's launches are prepared before any is queued, so
 * that loading a kernel or growing a buffer never stalls the GPU, and is not timed as filtering. */
#ifndef GB_LIB_BACKENDS_GPU_LAUNCH_H
#define GB_LIB_BACKENDS_GPU_LAUNCH_H

#include "lib/backends/gpu/tables.h"

enum {
    GB_MOST_ARGUMENT_BYTES = 2560
};

typedef struct gb_launch {
    void *kernel;
    int blocks, threads, shared_bytes;
    bool may_be_slow; /* an operation, whose cost may grow with its radius */
    union {
        gb_stage_args stage;
        unsigned char other[GB_MOST_ARGUMENT_BYTES]; /* for a backend's own kernel */
    } args;
} gb_launch;

typedef struct gb_launch_list {
    gb_buffer memory;
    int count;
} gb_launch_list;

/* Empties the list, and makes room for so many stages. No method takes more than two launches. */
static inline bool gb_reset_launches(gb_launch_list *list, int stages, gb_error *error) {
    list->count = 0;
    return gb_buffer_reserve(&list->memory, 2 * (size_t)stages * sizeof(gb_launch), error);
}

static inline gb_launch *gb_launch_at(const gb_launch_list *list, int index) {
    return (gb_launch *)list->memory.data + index;
}

/* One stage to be added to a list. */
typedef struct gb_stage_job {
    gb_gpu *gpu;
    gb_launch_list *list;
    const gb_stage *planned;       /* with host addresses */
    const gb_device_stage *tables; /* the same, with device addresses */
    gb_window source, target, sides[GB_MAX_SIDES];
    gb_device_buffer *spare; /* for use within the stage */
    uint64_t disable;
    int *translucent;          /* where a kernel can report that it saw translucency; NULL if nobody asks */
    bool reports_translucency; /* set by a method whose kernel does */
} gb_stage_job;

/* With the kernels of kernels/portable. False on failure. */
bool gb_launch_portable(gb_stage_job *job);

bool gb_launch_extreme(gb_stage_job *job);

/* The first half of a box, into the job's spare buffer. */
bool gb_launch_box_columns(gb_stage_job *job, int variant, gb_surface *means);

/* Appends a launch of a kernel for the stage's channels, or of the stage's own source. Its arguments are the
 * stage's, and it has no tiles yet. NULL on failure. */
gb_launch *gb_add_launch(gb_stage_job *job, const char *family, int variant, int threads, int shared_bytes);

/* The same, with a block for each tile of a fixed size. */
gb_launch *gb_add_tiled_launch(gb_stage_job *job, const char *family, int variant, gb_block_shape block);

gb_surface gb_make_surface(gb_window window, gb_encoding encoding, int width);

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
