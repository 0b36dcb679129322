/* Where a file's frames ran and how long they took, added up. */
#ifndef GB_PIPELINE_TALLY_H
#define GB_PIPELINE_TALLY_H

#include "base/error.h"
#include "pipeline/scheduler.h"

typedef struct gb_tally {
    double busy_ms[GB_STEPS];
    bool gpu_codec;
    uint64_t cpu_rows, gpu_rows;
    double startup_ms, upload_ms, kernel_ms, download_ms;
    char cpu_name[64], gpu_name[96], reason[sizeof(gb_error) + 64];
} gb_tally;

/* Adds the context's latest job. */
void gb_tally_add(gb_tally *tally, gpublur_context *context);

/* Adds the time since `start` to a step, and moves `start` on. */
void gb_tally_clock(gb_tally *tally, gb_step step, double *start);

bool gb_apply_and_tally(gpublur_context *context, const gpublur_filter *filter, const gpublur_image *from,
                        const gpublur_image *to, gb_tally *tally, gb_error *error);

#endif
