/* How much of a batch is waiting, running and done, by the sizes of its files. Any thread may use it. */
#ifndef GB_TOOL_JOBS_BATCH_WORKLOAD_H
#define GB_TOOL_JOBS_BATCH_WORKLOAD_H

#include "os/thread.h"
#include "tool/io/meter.h"
#include "tool/jobs/batch/list.h"

typedef struct gb_task_load {
    double weight; /* 0 while the worker has no file */
    gb_meter meter;
} gb_task_load;

typedef struct gb_workload {
    gb_mutex lock;
    double waiting, running, done;
    int workers;
    gb_task_load *loads;
} gb_workload;

/* False when out of memory. Close it even then. */
bool gb_workload_open(gb_workload *workload, int workers);
void gb_workload_close(gb_workload *workload);

/* Before the work begins. */
void gb_workload_add(gb_workload *workload, const gb_entry *entry);

/* For a file that takes no time. */
void gb_workload_drop(gb_workload *workload, const gb_entry *entry);

/* Resets the worker's meter. Returns the file's share of all the work that is left, which is the share of the
 * cores with which it would end with the others. */
double gb_workload_begin(gb_workload *workload, int worker, const gb_entry *entry);
void gb_workload_end(gb_workload *workload, int worker);

double gb_workload_share_done(gb_workload *workload);

#endif
