/* How much of a job is done, for the caller's callback. Only the caller's thread uses this. */
#ifndef GB_LIB_PLAN_PROGRESS_H
#define GB_LIB_PLAN_PROGRESS_H

#include "gpublur.h"

typedef struct gb_job_progress {
    gpublur_progress *callback; /* may be NULL */
    void *argument;
    double done;    /* the share of the job that earlier work made up */
    double running; /* the share that the present work makes up */
} gb_job_progress;

/* Says that `share` of the present work is done. */
static inline void gb_report_progress(const gb_job_progress *progress, double share) {
    const double done = progress->done + share * progress->running;
    if (progress->callback)
        progress->callback(progress->argument, done < 1 ? done : 1);
}

#endif
