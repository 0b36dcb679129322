/* The mean of points along a line, each interpolated between its four pixels. */
#include "lib/filters/motion.h"

#include <math.h>
#include <string.h>

#include "lib/filters/support.h"
#include "lib/plan/elementary.h"

static gb_row_sum lay_out(gb_arena *arena, const gb_stage *stage) {
    const size_t taps = (size_t)gb_tap_count(&stage->parameters);
    return (gb_row_sum){.rows = gb_arena_take(arena, taps * sizeof(float *)),
                        .weights = gb_arena_take(arena, taps * sizeof(float)),
                        .taps = (int)taps,
                        .snap = GB_MEAN_SNAP};
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage);
    gb_take_padded(&arena, width * stage->source.channels, sizeof(float));
    return arena.used;
}

static uint32_t run(const gb_tile *tile) {
    const gb_parameters *p = &tile->stage->parameters;
    const gb_tap *taps = (const gb_tap *)p->table;
    const ptrdiff_t channels = tile->stage->source.channels;
    gb_arena arena = gb_tile_arena(tile);
    gb_row_sum sum = lay_out(&arena, tile->stage);
    float *result = gb_take_padded(&arena, gb_tile_samples(tile), sizeof(float));
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        for (int i = 0; i < sum.taps; i++) {
            sum.rows[i] =
                (const float *)gb_operation_source(tile, y + (int)taps[i].y) + (int)taps[i].x * channels;
            sum.weights[i] = taps[i].weight;
        }
        sum.middle = (const float *)gb_operation_source(tile, y + p->reach_y) + p->reach_x * channels;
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

/* Neighbouring points share pixels, and those are among the latest few. */
static void add_tap(gb_tap *taps, int *count, gb_tap tap) {
    for (int i = gb_max(*count - 12, 0); i < *count; i++) {
        if (taps[i].x == tap.x && taps[i].y == tap.y) {
            taps[i].weight += tap.weight;
            return;
        }
    }
    if (tap.weight > 0)
        taps[(*count)++] = tap;
}

static void add_point(gb_tap *taps, int *count, double x, double y, double weight) {
    for (int corner = 0; corner < 4; corner++) {
        const double pixel_x = floor(x) + (corner & 1), pixel_y = floor(y) + (corner >> 1);
        const double share = (1 - fabs(x - pixel_x)) * (1 - fabs(y - pixel_y));
        add_tap(taps, count, (gb_tap){(float)pixel_x, (float)pixel_y, (float)(weight * share)});
    }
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
    const int floats = sizeof(gb_tap) / sizeof(float);
    gb_tap *taps = (gb_tap *)gb_allocate_table(stage, 4 * (2 * last + 1) * floats);
    if (!taps)
        return false;
    int count = 0;
    for (int point = -last; point <= last; point++)
        add_point(taps, &count, reach_x + point * step_x, reach_y + point * step_y,
                  fmin(radius + 1 - fabs((double)point), 1) / (2 * radius + 1));
    stage->parameters.table_size = count * floats;
    plan->least_cpu_ms =
        (double)count * request->width * request->height * request->channels / GB_MOST_ADDITIONS_PER_MS;
    return true;
}
