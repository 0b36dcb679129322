/* --help and --version. Each returns the exit status. */
#ifndef GB_TOOL_CLI_HELP_H
#define GB_TOOL_CLI_HELP_H

#include "tool/cli/options.h"

int gb_print_help(const gb_command *command);
int gb_print_version(const gb_command *command);

#endif
