/* --kernel: the user's file and definitions as one source, and what the compiler says about it. */
#ifndef GB_TOOL_COMMANDS_KERNEL_FILE_H
#define GB_TOOL_COMMANDS_KERNEL_FILE_H

#include "tool/cli/options.h"

/* These say what is wrong, and return the exit status. */

/* Sets the filter's source, if the command names a kernel. */
int gb_load_kernel_file(gb_command *command);

/* Runs the kernel on one pixel, so that a batch fails once and not for every file. */
int gb_try_kernel(const gb_command *command, gpublur_context *context);

#endif
