/* What `auto` has measured of this machine, and what follows from that. It assumes no GPU's speed: one gets a
 * trial only where it could win, and keeps the work only if it does.
 *
 * Work is counted in the megabytes that its stages read and write, so that pieces of any size compare. */
#ifndef GB_LIB_API_COST_MODEL_H
#define GB_LIB_API_COST_MODEL_H

#include <stdbool.h>

typedef struct gb_rate {
    double ms, megabytes;
    int pieces;
} gb_rate;

typedef struct gb_cost_model {
    gb_rate cpu, gpu; /* at jobs like the present one; the GPU's time includes its copies */
    /* Rows have to be copied to any GPU and back, so it can never beat a copy in the host's own memory. 0
     * until it is needed. */
    double copy_ms_per_megabyte;
} gb_cost_model;

/* 0 until enough has been measured. */
double gb_costs_cpu_ms(const gb_cost_model *costs, double megabytes);

bool gb_costs_know_gpu(const gb_cost_model *costs);

/* Whether a GPU that is up should take the next piece: it is faster, or is still on trial. */
bool gb_costs_favour_gpu(gb_cost_model *costs);

/* Whether enough work is left to risk starting a GPU. */
bool gb_costs_repay_start(gb_cost_model *costs, double remaining_megabytes);

#endif
