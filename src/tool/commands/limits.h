/* Fitting the command into what the system allows it: memory, address space and open files. */
#ifndef GB_TOOL_COMMANDS_LIMITS_H
#define GB_TOOL_COMMANDS_LIMITS_H

#include "tool/cli/options.h"

/* Before any thread starts. It may lower the threads, and keep `auto` on the CPU. */
void gb_fit_to_limits(gb_command *command);

/* How many of `files` to work on at once. */
int gb_count_workers(const gb_command *command, size_t files);

/* What that many workers have to share, once the job's other memory is known. It also tells the allocator how
 * much each may keep. */
void gb_plan_budget(gb_budget *budget, const gb_file_job *job, int workers);

#endif
