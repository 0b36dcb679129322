/* What each of several threads needs to run file jobs with the command's backend and codec. */
#ifndef GB_TOOL_COMMANDS_WORKERS_H
#define GB_TOOL_COMMANDS_WORKERS_H

#include "tool/cli/options.h"

/* A context for the command's backend. NULL on failure. */
gpublur_context *gb_create_context(const gb_command *command, int threads, gb_error *error);

typedef struct gb_workers {
    const gb_command *command;
    int size, threads_each;
    gpublur_context **contexts; /* one for each, made on first need */
    gb_gpu_codec *gpu_codec;
} gb_workers;

/* Shares the command's threads among `size` workers. Fails if a GPU that was asked for is not there. Returns
 * the exit status; close the workers whatever that is. */
int gb_workers_open(gb_workers *workers, const gb_command *command, int size);
void gb_workers_close(gb_workers *workers);

/* Different workers may run at the same time. A job gets its own number of threads if that is more than a
 * worker's. */
void gb_workers_run(gb_workers *workers, int worker, gb_file_job job, gb_file_result *result);

#endif
