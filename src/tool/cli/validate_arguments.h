/* From the options and the names, what the command is to do. */
#ifndef GB_TOOL_CLI_VALIDATE_ARGUMENTS_H
#define GB_TOOL_CLI_VALIDATE_ARGUMENTS_H

#include "tool/cli/options.h"

/* Says what is wrong, if anything is. */
bool gb_validate_arguments(gb_command *command, char **names, int name_count);

#endif
