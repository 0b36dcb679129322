/* What the command can be asked to do. Each returns the exit status. */
#ifndef GB_TOOL_COMMANDS_ACTIONS_H
#define GB_TOOL_COMMANDS_ACTIONS_H

#include "tool/cli/options.h"

int gb_filter_one_image(const gb_command *command);
int gb_filter_batch(const gb_command *command);
int gb_bench(const gb_command *command);
int gb_doctor(const gb_command *command);
int gb_check_kernel(const gb_command *command);

#endif
