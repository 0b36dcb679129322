/* --doctor's test: whether a backend gives the right bytes with every method. */
#ifndef GB_TOOL_COMMANDS_SELF_TEST_H
#define GB_TOOL_COMMANDS_SELF_TEST_H

#include "tool/cli/options.h"

/* Returns the exit status: it passed, gave wrong pixels, or could not run. */
int gb_test_backend(const gb_command *command, gpublur_backend backend, gb_error *error);

#endif
