#include "tool/cli/help.h"

#include <string.h>

#include "lib/internal.h"
#include "tool/cli/messages.h"

enum {
    HELP_COLUMN = 26
};

const char gb_examples_text[] =
    "  gpublur in.png out.png -r 8               Gaussian blur with a sigma of 8\n"
    "  gpublur in.jpg out.jpg -f box -r 20       box blur, 41 pixels wide\n"
    "  gpublur in.png out.png -r 30 --radius-y 0 horizontally only\n"
    "  grim - | gpublur -r 50 > lock.png         in a pipe\n"
    "  gpublur -r 8 -o blurred/ photos/          a whole folder\n"
    "  ffmpeg -i in.mp4 -f yuv4mpegpipe - | gpublur -r 8 |\n"
    "      ffmpeg -i - -i in.mp4 -map 0:v -map '1:a?' -c:a copy out.mp4\n"
    "  gpublur in.jpg out.jpg -f redact --region 200x80+40+60\n"
    "  gpublur --bench                           how fast is this machine?\n";

const char gb_usage_text[] = "  gpublur [options] [INPUT [OUTPUT]]   \"-\" or no name: standard in or out\n"
                             "  gpublur [options] -o DIR INPUT...    files or folders\n"
                             "  gpublur --bench [options] [INPUT]\n"
                             "  gpublur --doctor\n";

const char gb_exit_status_text[] = "0 done, 1 a file failed, 2 wrong usage, 3 backend not available.";

static void print_option(const gb_option *option) {
    if (option->heading)
        printf("\n%s:\n", option->heading);
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
    for (const char *line = option->help; *line; column = 0) {
        const int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] == '\n');
    }
}

int gb_print_help(const gb_command *command) {
    (void)command;
    printf("Blur an image, on the CPU or a GPU, with the same pixels from "
           "both.\n\nExamples:\n%s\nUsage:\n%s",
           gb_examples_text, gb_usage_text);
    for (const gb_option *option = gb_options; option->name; option++)
        print_option(option);
    printf("\nExit status: %s\n", gb_exit_status_text);
    return gb_finish_printing();
}

int gb_print_version(const gb_command *command) {
    (void)command;
    printf("gpublur %s\nformats:", gpublur_version());
    for (const gb_format *format = gb_formats; format->name; format++)
        if (format->encoder || format->video)
            printf(" %s", format->name);
    printf("\nlibraries: %s\nGPU kernels: %s\n", GB_LIBRARIES, gb_module_compiler);
    return gb_finish_printing();
}
