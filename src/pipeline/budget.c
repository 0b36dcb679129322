#include "pipeline/budget.h"

void gb_budget_take(gb_budget *budget, uint64_t bytes) {
    pthread_mutex_lock(&budget->lock);
    const unsigned ticket = budget->tickets++;
    while (ticket != budget->serving || bytes > budget->available)
        pthread_cond_wait(&budget->changed, &budget->lock);
    budget->available -= bytes;
    budget->serving++;
    pthread_mutex_unlock(&budget->lock);
    pthread_cond_broadcast(&budget->changed);
}

void gb_budget_give_back(gb_budget *budget, uint64_t bytes) {
    pthread_mutex_lock(&budget->lock);
    budget->available += bytes;
    pthread_mutex_unlock(&budget->lock);
    pthread_cond_broadcast(&budget->changed);
}
