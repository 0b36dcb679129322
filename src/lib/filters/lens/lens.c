/* Chooses how the mean over a disc is computed. */
#include "lib/filters/lens/lens.h"

#include "lib/plan/weights.h"

static const gb_operation OUTWARDS = {"lens_outwards", &gb_lens_outwards},
                          PREFIXES = {"lens_prefixes", &gb_lens_prefixes},
                          SPANS = {"lens_spans", &gb_lens_spans};

static bool is_inside(int x, int y, const gb_request *request) {
    const double a = request->radius_x * request->radius_x, b = request->radius_y * request->radius_y;
    return a == b ? x * x + y * y <= a : x * x * b + y * y * a <= a * b;
}

/* `unit` is the working value of a sum of 1. */
static bool add_disc(gb_stage *stage, const gb_request *request, double unit) {
    float *halves = gb_allocate_table(stage, (int)request->radius_y + 1);
    if (!halves)
        return false;
    int area = 0;
    for (int distance = 0, half = (int)request->radius_x; distance <= (int)request->radius_y; distance++) {
        while (half > 0 && !is_inside(half, distance, request))
            half--;
        halves[distance] = (float)half;
        area += (2 * half + 1) * (distance > 0 ? 2 : 1);
    }
    stage->parameters.values[0] = (float)(unit / area);
    return true;
}

static bool plan_in_floats(gb_plan *plan, int reach_x, int reach_y) {
    gb_stage *stage = gb_plan_windowed(plan, &OUTWARDS, reach_x, reach_y, false);
    if (!add_disc(stage, &plan->request, 1))
        return false;
    stage->block = gb_block_of_samples(plan, gb_max(2 * reach_y, 16));
    return true;
}

static bool plan_in_integers(gb_plan *plan, int reach_x, int reach_y) {
    const gb_request *request = &plan->request;
    const gb_encoding working = gb_working_encoding(request->channels);
    if (!gb_plan_add_conversion(plan, gb_plan_input_encoding(plan), working, reach_x, reach_y))
        return false;
    gb_stage *prefixes = gb_plan_add_operation(plan, &PREFIXES, request->width + 2 * reach_x + 1,
                                               request->height + 2 * reach_y);
    const gb_box grid = {.settle = gb_settle_within_31_bits(
                             request->input_type == GB_U8 ? UINT8_MAX : UINT16_MAX, 2 * reach_x + 1)};
    prefixes->parameters.values[0] = grid.settle;
    prefixes->block = (gb_block_shape){GB_OPERATION_THREADS, prefixes->width, 1,
                                       GB_SCAN_SHARED(request->channels, GB_OPERATION_THREADS, 4)};

    gb_stage *spans = gb_plan_add_operation(plan, &SPANS, request->width, request->height);
    spans->y.taps = 2 * reach_y + 1;
    spans->parameters = (gb_parameters){.reach_x = reach_x, .reach_y = reach_y};
    spans->block = gb_block_of_samples(plan, GB_LENS_ROWS);
    plan->joins_stages = true;
    gb_read_further_down(plan, spans, GB_LENS_ROWS - 1);
    return add_disc(spans, request, gb_box_step(&grid)) &&
           gb_plan_add_conversion(plan, working, gb_plan_output_encoding(plan), 0, 0);
}

/* Float has no grid. Under faint alpha, or in dark light, 16 bits would need a finer one to stay flat. */
static bool grid_suffices(const gb_request *request) {
    const bool all_bytes =
        request->input_type == GB_U8 && request->output_type == GB_U8 && request->input_max == UINT8_MAX;
    const bool is_plain = request->input_type != GB_F32 && request->output_type != GB_F32 &&
                          !request->linear && !request->weighted;
    return !request->keeps_working_values &&
           (is_plain || (all_bytes && !(request->linear && request->weighted)));
}

bool gb_plan_lens(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const int reach_x = (int)request->radius_x, reach_y = (int)request->radius_y;
    plan->least_cpu_ms = 2.0 * (reach_x + reach_y) * request->width * request->height * request->channels /
                         GB_MOST_ADDITIONS_PER_MS;
    return grid_suffices(request) ? plan_in_integers(plan, reach_x, reach_y)
                                  : plan_in_floats(plan, reach_x, reach_y);
}
