
#include "os/process.h"
#include "os/terminal.h"
#include "tool/cli/help.h"
#include "tool/cli/messages.h"
#include "tool/cli/parse.h"
#include "tool/commands/actions.h"
#include "tool/commands/kernel_file.h"
#include "tool/commands/limits.h"

static int (*const ACTIONS[])(const gb_command *) = {
    [GB_ACTION_FILTER] = gb_filter_one_image,
    [GB_ACTION_BATCH] = gb_filter_batch,
    [GB_ACTION_BENCH] = gb_bench,
    [GB_ACTION_DOCTOR] = gb_doctor,
    [GB_ACTION_CHECK] = gb_check_kernel,
    [GB_ACTION_HELP] = gb_print_help,
    [GB_ACTION_VERSION] = gb_print_version,
};

static int act(gb_command *command) {
    /* Each of the driver's hardware queues adds to its start, and only a batch has the streams to fill them:
     * with the GPU codec, one for each file in flight. The library leaves this to its host program, and a
     * user's value stands. */
    gb_set_default_variable("CUDA_DEVICE_MAX_CONNECTIONS", command->action != GB_ACTION_BATCH ? "1"
                                                           : command->gpu_codec               ? "16"
                                                                                              : "8");
    if (command->action == GB_ACTION_FILTER || command->action == GB_ACTION_BATCH)
        gb_fit_to_limits(command);
    const int status = gb_load_kernel_file(command);
    return status == GB_EXIT_OK ? ACTIONS[command->action](command) : status;
}

int main(int argc, char **argv) {
    if (!gb_prepare_standard_streams())
        return GB_EXIT_FAILED;
    gb_command command;
    const int status = gb_parse_command(&command, argc, argv) ? act(&command) : GB_EXIT_USAGE;
    gb_command_free(&command);
    return status;
}
