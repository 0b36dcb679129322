/* The mean of points along a line, each interpolated between its four pixels. */
#include "lib/filters/motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/filters/support.h"
#include "lib/plan/elementary.h"

static gb_row_sum lay_out(gb_arena *arena, const gb_stage *stage) {
    const size_t taps = (size_t)gb_motion_run_count(&stage->parameters) * GB_MOTION_RUN;
    return (gb_row_sum){.rows = gb_arena_take(arena, taps * sizeof(float *)),
                        .weights = gb_arena_take(arena, taps * sizeof(float)),

                        .snap = GB_MEAN_SNAP};
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage);
    gb_take_padded(&arena, width * stage->source.channels, sizeof(float));
    return arena.used;
}

static void aim(gb_row_sum *sum, const gb_tile *tile, int y) {
    const gb_parameters *p = &tile->stage->parameters;
    const gb_motion_run *runs = (const gb_motion_run *)p->table;
    const ptrdiff_t channels = tile->stage->source.channels, slant = (int)p->values[0];
    sum->taps = 0;
    for (const gb_motion_run *r = runs; r < runs + gb_motion_run_count(p); r++) {
        for (int i = 0; i < r->taps; i++) {
            sum->rows[sum->taps] =
                (const float *)gb_operation_source(tile, y + r->y + i) + (r->x + i * slant) * channels;
            sum->weights[sum->taps++] = r->weights[i];
        }
    }
    sum->middle = (const float *)gb_operation_source(tile, y + p->reach_y) + p->reach_x * channels;
}

static uint32_t run(const gb_tile *tile) {
    gb_arena arena = gb_tile_arena(tile);
    gb_row_sum sum = lay_out(&arena, tile->stage);
    float *result = gb_take_padded(&arena, gb_tile_samples(tile), sizeof(float));
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        aim(&sum, tile, y);
        tile->ops->sum_rows(result, &sum, gb_tile_samples(tile));
        memcpy(gb_tile_target(tile, y), result, (size_t)gb_tile_samples(tile) * sizeof *result);
    }
    return 0;
}

static int tile_width(const gb_stage *stage) {
    return gb_usual_tile_width(stage) / 2;
}

static const gb_operation MOTION = {"motion",
                                    &(const gb_cpu_method){tile_width, gb_no_start_rows, scratch_bytes, run}};

typedef struct tap {
    int x, y; /* from the corner of the window */
    float weight;
} tap;

/* Neighbouring points share pixels, and those are among the latest few. */
static void add_tap(tap *taps, int *count, tap added) {
    for (int i = gb_max(*count - 12, 0); i < *count; i++) {
        if (taps[i].x == added.x && taps[i].y == added.y) {
            taps[i].weight += added.weight;
            return;
        }
    }
    if (added.weight > 0)
        taps[(*count)++] = added;
}

static void add_point(tap *taps, int *count, double x, double y, double weight) {
    for (int corner = 0; corner < 4; corner++) {
        const double pixel_x = floor(x) + (corner & 1), pixel_y = floor(y) + (corner >> 1);
        const double share = (1 - fabs(x - pixel_x)) * (1 - fabs(y - pixel_y));
        add_tap(taps, count, (tap){(int)pixel_x, (int)pixel_y, (float)(weight * share)});
    }
}

static int compare_taps(const void *first, const void *second) {
    const tap *a = first, *b = second;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

/* A run starts at each tap that no earlier run has taken. Taken taps are left with no weight. */
static bool add_runs(gb_stage *stage, tap *taps, int count, int slant) {
    const int floats = sizeof(gb_motion_run) / sizeof(float);
    gb_motion_run *runs = (gb_motion_run *)gb_allocate_table(stage, count * floats), *r = runs;
    if (!runs)
        return false;
    qsort(taps, (size_t)count, sizeof *taps, compare_taps);
    for (tap *start = taps; start < taps + count; start++) {
        *r = (gb_motion_run){.x = (short)start->x, .y = (short)start->y};
        for (tap *next = start; next && next->weight > 0 && r->taps < GB_MOTION_RUN;) {
            r->weights[r->taps++] = next->weight;
            next->weight = 0;
            next = bsearch(&(tap){next->x + slant, next->y + 1, 0}, taps, (size_t)count, sizeof *taps,
                           compare_taps);
        }
        if (r->taps > 0 && ++r == runs + count)
            break;
    }
    stage->parameters.table_size = (int)(r - runs) * floats;
    stage->parameters.values[0] = (float)slant;
    return true;
}

/* Along an axis it is a box, whose cost does not grow. */
static bool plan_as_box(gb_plan *plan, bool horizontal) {
    const gb_request asked = plan->request;
    *(horizontal ? &plan->request.radius_y : &plan->request.radius_x) = 0;
    const bool planned = gb_plan_box(plan);
    plan->request = asked;
    return planned;
}

/* Unequal radii stretch the line, as a subsampled plane needs. */
bool gb_plan_motion(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (fmod(request->angle, 90) == 0)
        return plan_as_box(plan, fmod(request->angle, 180) == 0);
    const double radius = fmax(request->radius_x, request->radius_y);
    const double step_x = gb_cos_degrees(request->angle) * request->radius_x / radius,
                 step_y = gb_sin_degrees(request->angle) * request->radius_y / radius;
    const int last = (int)ceil(radius), reach_x = (int)ceil(fabs(last * step_x)),
              reach_y = (int)ceil(fabs(last * step_y));
    gb_stage *stage = gb_plan_windowed(plan, &MOTION, reach_x, reach_y, false);
    tap *taps = stage ? malloc(4 * (2 * (size_t)last + 1) * sizeof *taps) : NULL;
    if (!taps)
        return false;
    int count = 0;
    for (int point = -last; point <= last; point++)
        add_point(taps, &count, reach_x + point * step_x, reach_y + point * step_y,
                  fmin(radius + 1 - fabs((double)point), 1) / (2 * radius + 1));
    const double steepest = 100, slant = fmax(fmin(step_y != 0 ? step_x / step_y : 0, steepest), -steepest);
    const bool added = add_runs(stage, taps, count, (int)lround(slant));
    free(taps);
    gb_read_further_down(plan, stage, GB_MOTION_ROWS - 1);
    stage->block = gb_block_of_samples(plan, GB_MOTION_ROWS);
    plan->least_cpu_ms =
        (double)count * request->width * request->height * request->channels / GB_MOST_ADDITIONS_PER_MS;
    return added;
}
