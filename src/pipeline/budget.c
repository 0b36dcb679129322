#include "pipeline/budget.h"

uint64_t gb_budget_take(gb_budget *budget, uint64_t bytes) {
    bytes = bytes < budget->total ? bytes : budget->total;
    pthread_mutex_lock(&budget->lock);
    const unsigned ticket = budget->tickets++;
    while (ticket != budget->serving || bytes > budget->available)
        pthread_cond_wait(&budget->changed, &budget->lock);
    budget->available -= bytes;
    budget->serving++;
    pthread_mutex_unlock(&budget->lock);
    pthread_cond_broadcast(&budget->changed);
    return bytes;
}

void gb_budget_give_back(gb_budget *budget, uint64_t bytes) {
    pthread_mutex_lock(&budget->lock);
    budget->available += bytes;
    pthread_mutex_unlock(&budget->lock);
    pthread_cond_broadcast(&budget->changed);
}
