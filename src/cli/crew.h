/* What each of several threads needs to run file jobs with the command's backend and codec. */
#ifndef GB_CLI_CREW_H
#define GB_CLI_CREW_H

#include "cli/options.h"

/* A context for the command's backend. NULL on failure. */
gpublur_context *gb_create_context(const gb_command *command, int threads, gb_error *error);

typedef struct gb_worker {
    gpublur_context *context;
    gb_nvjpeg *gpu_codec;
} gb_worker;

typedef struct gb_crew {
    const gb_command *command;
    int size, threads_each;
    gb_worker *workers;
    gb_nvjpeg_library nvjpeg;
} gb_crew;

/* Shares the command's threads among `size` workers. Fails if a GPU that was asked for is not there. Returns
 * the exit status; close the crew whatever that is. */
int gb_crew_open(gb_crew *crew, const gb_command *command, int size);
void gb_crew_close(gb_crew *crew);

/* Different workers may run at the same time. A job gets its own number of threads if that is more than a
 * worker's. */
void gb_crew_run(gb_crew *crew, int worker, gb_file_job job, gb_file_result *result);

#endif
