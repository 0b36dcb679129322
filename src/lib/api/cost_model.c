#include "lib/api/cost_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"

/* A GPU's start cannot be measured without paying for it, and a process cannot end during one. So it is only
 * begun when the CPU has this much to do beyond what a copy would take: a start of some tenths of a second is
 * then over in time, and a GPU that proves useless has cost nothing but a thread. */
static const double LEAST_SAVING_MS = 600;

/* A backend's first pieces run on cold caches and fresh pages, and say little. A GPU's trial ends with so
 * much time or so many pieces, which bounds what a slow one can lose. */
static const double CPU_SAMPLE_MS = 20, GPU_TRIAL_MS = 60;
enum {
    GPU_TRIAL_PIECES = 6
};

/* The best of a few, of more than a core's own caches hold. Infinite when out of memory. */
static double measure_copy(void) {
    enum {
        BYTES = 2 << 20,
        TRIES = 4
    };
    unsigned char *volatile memory = calloc(2, BYTES);
    double best = INFINITY;
    for (int i = 0; memory && i < TRIES; i++) {
        const double start = gb_now_ms();
        memcpy(memory + (size_t)(i % 2) * BYTES, memory + (size_t)(1 - i % 2) * BYTES, BYTES);
        best = fmin(best, gb_now_ms() - start);
    }
    free(memory);
    return best / (BYTES / 1e6);
}

static double least_gpu_ms(gb_cost_model *costs, double megabytes) {
    if (costs->copy_ms_per_megabyte == 0)
        costs->copy_ms_per_megabyte = measure_copy();
    return costs->copy_ms_per_megabyte * megabytes;
}

double gb_costs_cpu_ms(const gb_cost_model *costs, double megabytes) {
    return costs->cpu.ms < CPU_SAMPLE_MS ? 0 : costs->cpu.ms / costs->cpu.megabytes * megabytes;
}

bool gb_costs_know_gpu(const gb_cost_model *costs) {
    return costs->gpu.ms >= GPU_TRIAL_MS || costs->gpu.pieces >= GPU_TRIAL_PIECES;
}

bool gb_costs_favour_gpu(gb_cost_model *costs) {
    const double cpu_ms = gb_costs_cpu_ms(costs, 1);
    return cpu_ms > 0 && (gb_costs_know_gpu(costs) ? costs->gpu.ms / costs->gpu.megabytes
                                                   : least_gpu_ms(costs, 1)) < cpu_ms;
}

bool gb_costs_repay_start(gb_cost_model *costs, double remaining_megabytes) {
    const double cpu_ms = gb_costs_cpu_ms(costs, remaining_megabytes);
    return cpu_ms > LEAST_SAVING_MS && cpu_ms - least_gpu_ms(costs, remaining_megabytes) > LEAST_SAVING_MS;
}
