/* What is said while a batch runs, and at its end. Any thread may count or report. */
#ifndef GB_TOOL_COMMANDS_BATCH_PROGRESS_H
#define GB_TOOL_COMMANDS_BATCH_PROGRESS_H

#include "tool/cli/progress.h"
#include "tool/commands/outcome.h"
#include "tool/jobs/batch/workload.h"

typedef enum gb_fate {
    GB_WRITTEN,
    GB_FAILED,
    GB_KEPT, /* by --no-clobber */
    GB_NO_IMAGE,
    GB_FATES
} gb_fate;

typedef struct gb_batch_progress {
    const gb_command *command;
    gb_mutex lock;
    bool on_terminal;
    gb_progress_bar bar;
    gb_workload *workload; /* NULL while the files are being found */
    double start_ms;
    size_t total, counts[GB_FATES];
    size_t suited_to_gpu_codec;
    bool has_weighed_gpu_codec;
} gb_batch_progress;

/* Stop its bar at the end, whatever happens. */
void gb_batch_progress_open(gb_batch_progress *progress, const gb_command *command);

/* `passed_over` files are known to be no images, and are not among the `total`. */
void gb_batch_progress_begin(gb_batch_progress *progress, gb_workload *workload, size_t total,
                             size_t passed_over);
void gb_batch_progress_count(gb_batch_progress *progress, gb_fate fate);
void gb_batch_progress_report(gb_batch_progress *progress, const gb_file_job *job,
                              const gb_file_result *result, double total_ms);

/* Returns the exit status. */
int gb_batch_progress_end(gb_batch_progress *progress);

#endif
