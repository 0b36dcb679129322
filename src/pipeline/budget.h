/* Memory that jobs on several threads share. */
#ifndef GB_PIPELINE_BUDGET_H
#define GB_PIPELINE_BUDGET_H

#include <pthread.h>
#include <stdint.h>

typedef struct gb_budget {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t total, available;
    uint64_t kept_by_each;     /* thread from one job for the next, outside the budget */
    unsigned tickets, serving; /* in order of arrival, so that small images cannot starve a large one */
} gb_budget;

#define GB_BUDGET_INIT(bytes, kept)                                                                          \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, bytes, bytes, kept, 0, 0 }

/* Waits for that much, or for all of it if that is less, and returns what it took. The caller holds none. */
uint64_t gb_budget_take(gb_budget *budget, uint64_t bytes);
void gb_budget_give_back(gb_budget *budget, uint64_t bytes);

#endif
