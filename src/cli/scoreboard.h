/* What is said while a batch runs, and at its end. Any thread may count or report. */
#ifndef GB_CLI_SCOREBOARD_H
#define GB_CLI_SCOREBOARD_H

#include "batch/workload.h"
#include "cli/outcome.h"
#include "cli/progress.h"

typedef enum gb_fate {
    GB_WRITTEN,
    GB_FAILED,
    GB_KEPT, /* by --no-clobber */
    GB_NO_IMAGE,
    GB_FATES
} gb_fate;

typedef struct gb_scoreboard {
    const gb_command *command;
    pthread_mutex_t lock;
    bool on_terminal;
    gb_progress_bar bar;
    gb_workload *workload; /* NULL while the files are being found */
    double start_ms;
    size_t total, counts[GB_FATES];
} gb_scoreboard;

/* Stop its bar at the end, whatever happens. */
void gb_scoreboard_open(gb_scoreboard *board, const gb_command *command);

/* `passed_over` files are known to be no images, and are not among the `total`. */
void gb_scoreboard_begin(gb_scoreboard *board, gb_workload *workload, size_t total, size_t passed_over);
void gb_scoreboard_count(gb_scoreboard *board, gb_fate fate);
void gb_scoreboard_report(gb_scoreboard *board, const gb_file_job *job, const gb_file_result *result,
                          double total_ms);

/* Returns the exit status. */
int gb_scoreboard_end(gb_scoreboard *board);

#endif
