/* A plan says, as plain data, which sums make each output sample. A backend may evaluate a stage in
 * any way that gives the same sums. docs/methods.md explains the methods. */
#ifndef GB_LIB_PLAN_PLAN_H
#define GB_LIB_PLAN_PLAN_H

#include <stdint.h>

#include "base/error.h"
#include "lib/plan/axis.h"
#include "lib/plan/fixed_point.h"
#include "lib/plan/parameters.h"
#include "lib/plan/pixel.h"
#include "lib/plan/request.h"

typedef enum gb_method {
    GB_METHOD_COPY,
    /* Banded matrices in float: down the columns, then along the rows. */
    GB_METHOD_FLOAT,
    /* As GB_METHOD_FLOAT, but along the rows first: for interpolation, where that is the smaller job. */
    GB_METHOD_FLOAT_ROWS_FIRST,
    /* 8-bit samples and the integer weights of fixed_point.h: along the rows, then down the columns. */
    GB_METHOD_FIXED,
    /* The two ends of pyramid.h. Their axes hold the same weights as floats. */
    GB_METHOD_REDUCE,
    GB_METHOD_EXPAND,
    /* Running sums in double: down the columns, rounded to float, then along the rows. */
    GB_METHOD_BOX,
    /* GB_METHOD_BOX with whole radii, gains of 1, and grids so coarse that every sum is below 2^31 steps. */
    GB_METHOD_INTEGER_BOX,
    /* The least or the greatest stored sample of a window, as lib/filters/extreme.h has it. */
    GB_METHOD_EXTREME,
    /* Code that a filter brings along. */
    GB_METHOD_OPERATION
} gb_method;

typedef struct gb_operation {
    const char *kernel; /* its file in kernels/portable/filters */
    const struct gb_cpu_method *on_cpu;
} gb_operation;

/* What a block of an operation's kernel makes, in pixels, and with what. On a device with too little shared
 * memory, all but the height are halved. */
typedef struct gb_block_shape {
    int threads, width, height, shared_bytes;
} gb_block_shape;

enum {
    GB_MAX_FILTER_STAGES = GPUBLUR_MAX_PASSES + 2,
    GB_MAX_STAGES = GPUBLUR_MAX_STEPS * (GB_MAX_FILTER_STAGES + 6),
    GB_MAX_SIDES = 3
};

/* A layer is an image that stages read. The first are the caller's: a map for each step, and the input. Then
 * comes the output of each stage. */
enum {
    GB_INPUT_LAYER = GPUBLUR_MAX_STEPS,
    GB_MAX_LAYERS = GB_INPUT_LAYER + 1 + GB_MAX_STAGES
};

static inline int gb_layer_made_by(int stage) {
    return GB_INPUT_LAYER + 1 + stage;
}

/* A layer that an operation reads beside its source. */
typedef struct gb_side {
    int layer;
    gb_encoding encoding;
    int width, height;
    gb_axis y; /* without weights: the rows that it reads, as far as the layer has them */
} gb_side;

typedef struct gb_stage {
    gb_method method;
    gb_encoding source, target;
    int source_width, source_height, width, height;
    gb_axis x, y;        /* for the float and fixed methods */
    gb_box box_x, box_y; /* for the box methods */
    /* For an operation. Its `y` has no weights, and says only which rows it reads. */
    const gb_operation *operation;
    gb_parameters parameters;
    gb_block_shape block;
    char *user_source;  /* instead of the operation's kernel, for NVRTC */
    bool is_conversion; /* a float stage that filters nothing */
    bool keeps_samples; /* a conversion that only extends the edges */
    int repeats;        /* if not 0, this many rows of output are made from each of those */
    int source_layer;
    int side_count;
    gb_side sides[GB_MAX_SIDES];
    bool
        is_joined; /* to the next stage: a stream runs the two together, and keeps none of the rows between */
    bool is_of_a_part; /* which owns what it points to */
    int slot;          /* a buffer for its output, which no other stage uses until that has been read */
    /* The job reads or writes float samples. Then a zero weight takes nothing from its sample, and a
     * running sum counts NaN and infinity apart, so that they spoil only the windows that hold them. */
    bool handles_non_finite;
    /* The two 8-bit methods treat alpha as plain data. If colour is to be weighted by it, this second
     * stage, of the same reach, then replaces the pixels that are not opaque. A backend may leave it
     * out wherever all that it would read is opaque. */
    struct gb_stage *overlay;
} gb_stage;

enum {
    GB_MAX_PLAN_SLOTS = 4
};

typedef struct gb_plan {
    gb_request request; /* of the first step */
    gb_request *steps;  /* of all, if there are several */
    int step_count;
    uint64_t id; /* never reused in the process, so that a backend can cache what it derives */
    int references;
    int stage_count, stage_room;
    bool is_too_long; /* a planner asked for more stages than there is room for */
    gb_stage *stages;
    gb_stage overlay;
    /* A chain, or a filter that is made of others, has their plans as parts. It lists copies of their stages.
     */
    struct gb_plan *parts, *next_part;
    bool joins_stages; /* a planner's wish for all of them to be joined */
    bool needs_cuda;
    double least_cpu_ms; /* on one fast core, for a filter whose cost grows with its radius; else 0 */
    float *decode_curve, *encode_curve;
} gb_plan;

/* Adds a filter's stages. False when out of memory. */
typedef bool gb_planner(gb_plan *plan);

gb_plan *gb_plan_create(const gb_request *request, gb_planner *planner, gb_error *error);
/* The planner is that of each step. */
gb_plan *gb_plan_create_chain(const gb_request *steps, int count, gb_planner *planner, gb_error *error);
bool gb_plan_is_for(const gb_plan *plan, const gb_request *steps, int count);
gb_plan *gb_plan_retain(gb_plan *plan);
void gb_plan_release(gb_plan *plan);

static inline const gb_stage *gb_last_stage(const gb_plan *plan) {
    return &plan->stages[plan->stage_count - 1];
}

static inline bool gb_plan_only_copies(const gb_plan *plan) {
    return plan->stage_count == 1 && plan->stages->method == GB_METHOD_COPY;
}

static inline bool gb_stage_is_box(const gb_stage *stage) {
    return stage->method == GB_METHOD_BOX || stage->method == GB_METHOD_INTEGER_BOX;
}

/* An integer box of plain bytes needs no grid at all. Its scale is its target's. */
static inline bool gb_box_is_of_bytes(const gb_stage *stage) {
    return stage->method == GB_METHOD_INTEGER_BOX && stage->box_x.settle == 0;
}

static inline int gb_box_area(const gb_stage *stage) {
    return (2 * stage->box_x.radius + 1) * (2 * stage->box_y.radius + 1);
}

static inline int gb_stage_edge(const gb_stage *stage, bool vertical) {
    return gb_stage_is_box(stage) ? (vertical ? stage->box_y.edge : stage->box_x.edge)
           : vertical             ? stage->y.edge
                                  : stage->x.edge;
}

/* The rows of the extended source that some rows of a stage's output read. */
gb_span gb_stage_reads(const gb_stage *stage, gb_span rows);

/* The rows of the real source that those refer to. */
gb_span gb_stage_source_rows(const gb_stage *stage, gb_span rows);

gb_span gb_side_rows(const gb_side *side, gb_span rows);

bool gb_stages_read(const gb_plan *plan, gb_span stages, int layer);

/* Working values as they are stored between stages. */
gb_encoding gb_working_encoding(int channels);

#endif
