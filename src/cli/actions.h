/* What the command can be asked to do. Each returns the exit status. */
#ifndef GB_CLI_ACTIONS_H
#define GB_CLI_ACTIONS_H

#include "cli/options.h"

int gb_filter_one_image(const gb_command *command);
int gb_filter_batch(const gb_command *command);
int gb_bench(const gb_command *command);
int gb_doctor(const gb_command *command);
int gb_check_kernel(const gb_command *command);
int gb_print_help(const gb_command *command);
int gb_print_version(const gb_command *command);

#endif
