/* From the options and the names, what the command is to do. */
#ifndef GB_CLI_COMPLETE_H
#define GB_CLI_COMPLETE_H

#include "cli/options.h"

/* Says what is wrong, if anything is. */
bool gb_complete_command(gb_command *command, char **names, int name_count);

#endif
