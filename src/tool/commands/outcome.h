/* What is said about a file once it is done. */
#ifndef GB_TOOL_COMMANDS_OUTCOME_H
#define GB_TOOL_COMMANDS_OUTCOME_H

#include "tool/cli/options.h"

/* Whether --no-clobber passes over this output. */
bool gb_is_skipped(const gb_command *command, const char *output_path);

/* Returns the exit status. */
int gb_report_outcome(const gb_command *command, const gb_file_job *job, const gb_file_result *result,
                      double total_ms);

/* As gb_report_failure, but it does not offer the CPU for a kernel. */
int gb_report_job_failure(const gb_command *command, const char *name, const gb_error *error);

#endif
