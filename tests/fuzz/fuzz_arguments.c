/* Any bytes as a command line, with a 0 between arguments. */
#include <getopt.h>

#include "fuzz.h"
#include "tool/cli/parse.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char text[512] = "", *arguments[sizeof text + 2] = {"gpublur"};
    if (size >= sizeof text)
        return 0;
    memcpy(text, data, size);
    int count = 1;
    for (size_t at = 0; at < size; at += strlen(text + at) + 1)
        arguments[count++] = text + at;
    optind = 0;
    (void)getopt(1, arguments, "-"); /* with optind at 0, this resets getopt */
    gb_command command;
    if (gb_parse_command(&command, count, arguments) && command.action == GB_ACTION_FILTER &&
        !(command.job.steps.at->filter.radius >= 0 &&
          command.job.steps.at->filter.radius <= GPUBLUR_MAX_RADIUS))
        abort();
    gb_command_free(&command);
    return 0;
}
