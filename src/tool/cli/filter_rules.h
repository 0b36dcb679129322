/* Which options go with which filter, and with each other. */
#ifndef GB_TOOL_CLI_FILTER_RULES_H
#define GB_TOOL_CLI_FILTER_RULES_H

#include "tool/cli/options.h"

/* Says what is wrong, or settles the job's filter. */
bool gb_check_filter(gb_command *command);

bool gb_lacks_radius(const gb_command *command, int step);
bool gb_check_radii_are_given(const gb_command *command);

#endif
