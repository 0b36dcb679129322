/* Lays out the bilateral filter's window in rings. */
#include "lib/filters/bilateral.h"

#include <math.h>

#include "lib/filters/support.h"
#include "lib/plan/elementary.h"

extern const gb_cpu_method gb_cpu_bilateral;

static const gb_operation BILATERAL = {"bilateral", &gb_cpu_bilateral};

/* Where the rings end, in sigmas. They are thinnest where most pixels settle. */
static const double RINGS[] = {2.65, 2.8, 2.9, 3, 3.2, 3.5, 3.8, 4.1, 4.5, INFINITY};

/* The most that x exp(-x^2 / 2) can be. */
static const double MOST_PULL = 0.61;

typedef struct window {
    const gb_request *request;
    double cut; /* in sigmas */
    int reach_x, reach_y;
    double beyond; /* the weight of the taps that are in no ring yet */
} window;

/* By cutting the window short, of full scale. */
static double allowed_error(const gb_request *request) {
    return request->output_type == GB_U8 && !request->linear ? 0.45 / UINT8_MAX : 0.5 / 8192;
}

/* How far, in sigmas, the window has to go. The worst case is a pixel that is unlike its whole window, so
 * that its own weight of 1 is all there is, and like everything beyond. That has a weight of 2 pi sigma^2
 * exp(-k^2 / 2). Ranges above a quarter leave no pixel so unlike its window. */
static double sigmas_needed(const gb_request *request) {
    const double area = 2 * M_PI * fmax(request->radius_x, 0.5) * fmax(request->radius_y, 0.5);
    return sqrt(2 * gb_log(fmax(area * MOST_PULL * fmin(request->range, 0.25), 1) / allowed_error(request)));
}

static double squared_sigmas(double distance, double sigma) {
    return distance == 0 ? 0 : sigma == 0 ? INFINITY : (distance / sigma) * (distance / sigma);
}

static double weight_of_line(double sigma) {
    double total = 1;
    for (int distance = 1; distance <= 8 * sigma; distance++)
        total += 2 * gb_exp(-squared_sigmas(distance, sigma) / 2);
    return total;
}

static double squared_distance(const window *w, double x, double y) {
    return squared_sigmas(x, w->request->radius_x) + squared_sigmas(y, w->request->radius_y);
}

/* The run whose middle tap is at (x, y). Returns whether it has any tap. */
static bool fill_run(gb_bilateral_run *run, window *w, int x, int y) {
    bool any = false;
    *run = (gb_bilateral_run){.x = (short)(w->reach_x + x), .y = (short)(w->reach_y + y - 1)};
    for (int tap = 0; tap < GB_BILATERAL_RUN; tap++) {
        const double distance = squared_distance(w, x, y + tap - 1);
        const bool inside = distance <= w->cut * w->cut;
        run->exponents[tap] = inside ? (float)(0.5 * M_LOG2E * distance) : GB_BILATERAL_NO_TAP;
        w->beyond -= inside ? gb_exp(-distance / 2) : 0;
        any |= inside;
    }
    return any;
}

/* Takes the runs whose middles lie from `from` sigmas up to `to`. */
static void fill_ring(gb_bilateral_ring *ring, window *w, double from, double to) {
    gb_bilateral_run *runs = (gb_bilateral_run *)(ring + 1);
    int count = 0;
    for (int y = 1 - w->reach_y; y < w->reach_y; y += GB_BILATERAL_RUN) {
        for (int x = -w->reach_x; x <= w->reach_x; x++) {
            const double distance = sqrt(squared_distance(w, x, y));
            if (distance >= from && distance < to)
                count += fill_run(&runs[count], w, x, y);
        }
    }
    *ring = (gb_bilateral_ring){
        .runs = count, .beyond = (float)(w->beyond / (allowed_error(w->request) * w->request->input_max))};
}

static bool add_rings(gb_stage *stage, window *w) {
    const int entry = sizeof(gb_bilateral_run) / sizeof(float);
    const int most_runs = (2 * w->reach_x + 1) * (2 * w->reach_y + 1) / GB_BILATERAL_RUN;
    gb_bilateral_ring *ring =
        (gb_bilateral_ring *)gb_allocate_table(stage, (most_runs + (int)GB_COUNT(RINGS) + 1) * entry);
    if (!ring)
        return false;
    for (size_t i = 0; i < GB_COUNT(RINGS); i++) {
        fill_ring(ring, w, i > 0 ? RINGS[i - 1] : 0, RINGS[i]);
        ring += ring->runs > 0 ? 1 + ring->runs : 0;
    }
    stage->parameters.table_size = (int)((float *)ring - stage->parameters.table);
    return true;
}

bool gb_plan_bilateral(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const double sigma_x = request->radius_x, sigma_y = request->radius_y;
    /* The extra quarter of a pixel is for the difference between a sum over taps and an integral. */
    window w = {request, sigmas_needed(request) + 0.25 / fmax(fmax(sigma_x, sigma_y), 1),
                .beyond = weight_of_line(sigma_x) * weight_of_line(sigma_y)};
    w.reach_x = (int)(w.cut * sigma_x);
    w.reach_y = gb_round_up((int)(w.cut * sigma_y) + 2, GB_BILATERAL_RUN) - 2;
    const bool of_bytes = gb_is_byte_job(request) && !request->weighted && !request->keeps_working_values;
    gb_stage *stage = gb_plan_windowed(plan, &BILATERAL, w.reach_x, w.reach_y, of_bytes);
    if (!stage || !add_rings(stage, &w))
        return false;
    gb_read_further_down(plan, stage, GB_BILATERAL_ROWS - 1);
    const double most_taps_per_ms = 4e6, range = request->range * request->input_max;
    plan->least_cpu_ms = M_PI * w.reach_x * w.reach_y * request->width * request->height / most_taps_per_ms;
    stage->parameters.values[0] = (float)(0.5 * M_LOG2E * squared_sigmas(1, range));
    stage->parameters.values[1] = (float)(MOST_PULL * range);
    stage->block = (gb_block_shape){GB_OPERATION_THREADS, GB_BILATERAL_WIDTH,
                                    GB_OPERATION_THREADS / GB_BILATERAL_WIDTH * GB_BILATERAL_ROWS, 0};
    return true;
}
