#include "tool/jobs/budget.h"

uint64_t gb_budget_take(gb_budget *budget, uint64_t bytes) {
    bytes = bytes < budget->total ? bytes : budget->total;
    gb_lock(&budget->lock);
    const unsigned ticket = budget->tickets++;
    while (ticket != budget->serving || bytes > budget->available)
        gb_wait(&budget->changed, &budget->lock);
    budget->available -= bytes;
    budget->serving++;
    gb_unlock(&budget->lock);
    gb_wake_all(&budget->changed);
    return bytes;
}

void gb_budget_give_back(gb_budget *budget, uint64_t bytes) {
    gb_lock(&budget->lock);
    budget->available += bytes;
    gb_unlock(&budget->lock);
    gb_wake_all(&budget->changed);
}
