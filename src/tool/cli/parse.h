#ifndef GB_TOOL_CLI_PARSE_H
#define GB_TOOL_CLI_PARSE_H

#include "tool/cli/options.h"

/* Reads the command line and the environment. Says what is wrong, and is false, on a usage error. */
bool gb_parse_command(gb_command *command, int argc, char **argv);

#endif
