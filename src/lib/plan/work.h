/* What a backend is asked to do. */
#ifndef GB_LIB_PLAN_WORK_H
#define GB_LIB_PLAN_WORK_H

#include <stddef.h>

#include "lib/plan/plan.h"
#include "lib/plan/progress.h"
#include "lib/plan/window.h"

typedef enum gb_place {
    GB_HOST_MEMORY,
    GB_PINNED_MEMORY,
    GB_DEVICE_MEMORY
} gb_place;

/* Make the rows of `target` by running some consecutive stages on `source`, which holds every row that
 * they need. Backends keep no rows between calls, so any of them can do, or redo, any piece of work. */
typedef struct gb_work {
    const gb_plan *plan;
    gb_span stages;
    gb_window source, target;
    gb_place place;                  /* of all its windows */
    const gb_job_progress *progress; /* for a backend that can tell how far it is; may be NULL */
    const gb_window *layers;         /* by their numbers: any others that the stages read and do not make */
} gb_work;

/* Backends add to these. */
typedef struct gb_timing {
    double upload_ms, kernel_ms, download_ms;
} gb_timing;

static inline size_t gb_source_row_bytes(const gb_stage *stage) {
    return (size_t)stage->source_width * (size_t)gb_pixel_bytes(&stage->source);
}

static inline size_t gb_target_row_bytes(const gb_stage *stage) {
    return (size_t)stage->width * (size_t)gb_pixel_bytes(&stage->target);
}

/* Roughly what some rows of a stage cost, in samples of a light filter. The coarse stage of a very wide
 * Gaussian is small, but has many taps. */
static inline int64_t gb_stage_cost(const gb_stage *stage, gb_span rows) {
    const int64_t read = (int64_t)gb_span_size(gb_stage_source_rows(stage, rows)) * stage->source_width;
    const int64_t made = (int64_t)gb_span_size(rows) * stage->width *
                         (1 + (stage->x.taps + stage->y.taps) / (stage->operation ? 1 : 16));
    return (read + made) * stage->source.channels;
}

/* The same for the whole images of some stages. */
static inline double gb_stages_cost(const gb_plan *plan, gb_span stages) {
    double cost = 0;
    for (int i = stages.first; i < stages.end; i++)
        cost += (double)gb_stage_cost(&plan->stages[i], (gb_span){0, plan->stages[i].height});
    return cost;
}

/* A layer that some work reads, and does not make. */
typedef struct gb_work_input {
    int layer;
    gb_span rows; /* that it needs */
    size_t row_bytes;
} gb_work_input;

enum {
    GB_MAX_WORK_INPUTS = GB_INPUT_LAYER + 1 + GB_MAX_SIDES
};

/* The source's is the first. Returns how many there are. */
int gb_work_inputs(const gb_work *work, gb_work_input inputs[GB_MAX_WORK_INPUTS]);

/* The rows that one of the work's stages has to make. */
gb_span gb_work_rows(const gb_work *work, int stage);

/* Of one of its inputs. */
static inline gb_window gb_work_window(const gb_work *work, int layer) {
    return layer == work->plan->stages[work->stages.first].source_layer ? work->source : work->layers[layer];
}

/* All of a plan, without its windows. */
static inline gb_work gb_whole_work(const gb_plan *plan) {
    return (gb_work){plan, {0, plan->stage_count}, .target.rows = {0, gb_last_stage(plan)->height}};
}

#endif
