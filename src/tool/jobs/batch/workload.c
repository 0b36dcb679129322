#include "tool/jobs/batch/workload.h"

#include <stdlib.h>

/* Opening and closing a file costs about as much as a few kilobytes of it. */
static double weight_of(const gb_entry *entry) {
    return entry->kilobytes + 4.0;
}

bool gb_workload_open(gb_workload *workload, int workers) {
    *workload = (gb_workload){GB_MUTEX_INIT, .workers = workers,
                              .loads = calloc((size_t)workers, sizeof(gb_task_load))};
    return workload->loads != NULL;
}

void gb_workload_close(gb_workload *workload) {
    free(workload->loads);
}

void gb_workload_add(gb_workload *workload, const gb_entry *entry) {
    workload->waiting += weight_of(entry);
}

void gb_workload_drop(gb_workload *workload, const gb_entry *entry) {
    gb_lock(&workload->lock);
    workload->waiting -= weight_of(entry);
    gb_unlock(&workload->lock);
}

/* The files that are running are half done, on average. */
double gb_workload_begin(gb_workload *workload, int worker, const gb_entry *entry) {
    const double weight = weight_of(entry);
    gb_lock(&workload->lock);
    const double share = weight / (workload->waiting + workload->running / 2);
    workload->waiting -= weight;
    workload->running += weight;
    workload->loads[worker] = (gb_task_load){.weight = weight};
    gb_unlock(&workload->lock);
    return share;
}

void gb_workload_end(gb_workload *workload, int worker) {
    gb_lock(&workload->lock);
    workload->running -= workload->loads[worker].weight;
    workload->done += workload->loads[worker].weight;
    workload->loads[worker].weight = 0;
    gb_unlock(&workload->lock);
}

double gb_workload_share_done(gb_workload *workload) {
    gb_lock(&workload->lock);
    const double whole = workload->waiting + workload->running + workload->done;
    double done = workload->done;
    for (const gb_task_load *load = workload->loads; load < workload->loads + workload->workers; load++)
        done += gb_meter_is_open_ended(&load->meter) ? 0 : load->weight * gb_meter_share(&load->meter);
    gb_unlock(&workload->lock);
    return whole > 0 ? done / whole : 0;
}
