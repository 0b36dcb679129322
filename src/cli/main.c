#include <stdlib.h>

#include "cli/actions.h"
#include "cli/messages.h"
#include "cli/parse.h"

static int (*const ACTIONS[])(const gb_command *) = {
    [GB_ACTION_FILTER] = gb_filter_one_image,
    [GB_ACTION_BENCH] = gb_bench,
    [GB_ACTION_HELP] = gb_print_help,
    [GB_ACTION_VERSION] = gb_print_version,
};

int main(int argc, char **argv) {
    /* One write for each line, so that the lines of parallel runs do not mix. */
    static char line[BUFSIZ];
    setvbuf(stderr, line, _IOLBF, sizeof line);
    /* Each of the driver's default eight hardware queues adds to its start. The library leaves this to its
     * host program, and a value that the user has set stands. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", false);

    gb_command command;
    return gb_parse_command(&command, argc, argv) ? ACTIONS[command.action](&command) : GB_EXIT_USAGE;
}
