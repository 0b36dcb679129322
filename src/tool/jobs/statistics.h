/* Where a file's frames ran and how long they took, added up. */
#ifndef GB_TOOL_JOBS_STATISTICS_H
#define GB_TOOL_JOBS_STATISTICS_H

#include "base/error.h"
#include "tool/jobs/scheduler.h"

typedef struct gb_statistics {
    double busy_ms[GB_STEPS];
    bool gpu_codec;
    uint64_t cpu_rows, gpu_rows;
    double startup_ms, upload_ms, kernel_ms, download_ms;
    const char *gpu_backend;
    char cpu_name[64], gpu_name[96], reason[sizeof(gb_error) + 64];
} gb_statistics;

/* Adds the context's latest job. */
void gb_statistics_add(gb_statistics *statistics, gpublur_context *context);

/* Adds the time since `start` to a step, and moves `start` on. */
void gb_statistics_time_step(gb_statistics *statistics, gb_step step, double *start);

bool gb_apply_and_record(gpublur_context *context, const gpublur_filter *filter, const gpublur_image *from,
                         const gpublur_image *to, gb_statistics *statistics, gb_error *error);

#endif
