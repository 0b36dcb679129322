/* Chooses the backend for each piece of work, and keeps the account of what ran where. */
#ifndef GB_LIB_API_DISPATCH_H
#define GB_LIB_API_DISPATCH_H

#include "lib/api/cost_model.h"
#include "lib/api/starter.h"
#include "lib/backends/cpu/cpu.h"

typedef struct gb_dispatcher {
    gpublur_options options;
    gb_cpu *cpu;
    gb_open_backend gpu; /* none until it has started */
    gb_starter starter;
    bool gpu_is_parents;
    gb_error gpu_failure; /* once this is set, `auto` keeps to the CPU */

    /* Of the latest job. */
    gb_plan *plan;
    gb_cost_model costs; /* carried over while jobs are alike */
    double remaining_megabytes;
    double expected_megabytes; /* of jobs to come: the best guess is as many as came before */
    gb_timing timing;
    gb_job_progress progress;
    double plan_share; /* of the job, for which one with a selection runs many plans */
    uint64_t cpu_rows, gpu_rows;
    bool on_device;
    char reason[sizeof(gb_error) + 64];
} gb_dispatcher;

/* False when out of memory. */
bool gb_dispatcher_init(gb_dispatcher *dispatcher, const gpublur_options *options);
void gb_dispatcher_free(gb_dispatcher *dispatcher);

/* In a forked child: lets go of the parent's threads and GPU, without touching them. */
void gb_dispatcher_leave_parent(gb_dispatcher *dispatcher);

bool gb_dispatcher_start_gpu(gb_dispatcher *dispatcher, gb_error *error);

void gb_dispatcher_clear_account(gb_dispatcher *dispatcher);

/* Fails if the GPU was asked for by name and cannot start. */
bool gb_dispatcher_begin_job(gb_dispatcher *dispatcher, gb_plan *plan, gb_error *error);

/* Whether the options name a GPU, so that the CPU runs no stage. */
bool gb_dispatcher_needs_gpu(const gb_dispatcher *dispatcher);

/* Whether the next work on host memory is to go to the GPU. */
bool gb_dispatcher_chooses_gpu(gb_dispatcher *dispatcher);

bool gb_dispatch(gb_dispatcher *dispatcher, gb_work work, gb_error *error);

/* For a batch in device memory. */
bool gb_dispatch_batch(gb_dispatcher *dispatcher, const gb_batch *batch, gb_error *error);

gpublur_report gb_dispatcher_report(gb_dispatcher *dispatcher);

#endif
