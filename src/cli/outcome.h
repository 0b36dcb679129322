/* What is said about a file once it is done. */
#ifndef GB_CLI_OUTCOME_H
#define GB_CLI_OUTCOME_H

#include "cli/options.h"

/* Whether --no-clobber passes over this output. */
bool gb_is_skipped(const gb_command *command, const char *output_path);

/* Returns the exit status. */
int gb_report_outcome(const gb_command *command, const gb_file_job *job, const gb_file_result *result,
                      double total_ms);

#endif
