/* Memory that jobs on several threads share. */
#ifndef GB_TOOL_JOBS_BUDGET_H
#define GB_TOOL_JOBS_BUDGET_H

#include <stdint.h>

#include "os/thread.h"

typedef struct gb_budget {
    gb_mutex lock;
    gb_condition changed;
    uint64_t total, available;
    uint64_t kept_by_each;     /* thread from one job for the next, outside the budget */
    unsigned tickets, serving; /* in order of arrival, so that small images cannot starve a large one */
} gb_budget;

#define GB_BUDGET_INIT(bytes, kept)                                                                          \
    { GB_MUTEX_INIT, GB_CONDITION_INIT, bytes, bytes, kept, 0, 0 }

/* Waits for that much, or for all of it if that is less, and returns what it took. The caller holds none. */
uint64_t gb_budget_take(gb_budget *budget, uint64_t bytes);
void gb_budget_give_back(gb_budget *budget, uint64_t bytes);

#endif
