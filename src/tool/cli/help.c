#include "tool/cli/help.h"

#include <ctype.h>
#include <string.h>

#include "lib/internal.h"
#include "os/text.h"
#include "tool/cli/messages.h"

enum {
    HELP_COLUMN = 26
};

const char gb_examples_text[] = "  gpublur in.png out.png -r 8               # Gaussian blur, sigma 8\n"
                                "  gpublur in.jpg out.jpg -f box -r 20       # box blur, 41 pixels wide\n"
                                "  gpublur in.jpg out.png -f resize --size 1920x1080 --then -r 20\n"
                                "  grim - | gpublur -r 50 > lock.png         # in a pipe\n"
                                "  gpublur -r 8 -o blurred/ photos/          # a whole folder\n"
                                "  ffmpeg -i in.mp4 -f yuv4mpegpipe - | gpublur -r 8 |\n"
                                "      ffmpeg -i - -i in.mp4 -map 0:v -map '1:a?' -c:a copy out.mp4\n"
                                "  gpublur in.jpg out.jpg -f redact --region 200x80+40+60\n"
                                "  gpublur --bench                           # how fast is this machine?\n";

const char gb_usage_text[] = "  gpublur [options] [INPUT [OUTPUT]]   \"-\" or no name: standard in or out\n"
                             "  gpublur [options] -o DIR INPUT...    files or folders\n"
                             "  gpublur --bench [options] [INPUT]\n"
                             "  gpublur --doctor\n";

const char *gb_filter_summary(int kind) {
    static const char *const summaries[] = {
        [GPUBLUR_GAUSSIAN] = "a smooth blur. R is the sigma.",
        [GPUBLUR_BOX] = "the mean of a square that is 2R+1 pixels wide.",
        [GPUBLUR_UNSHARP] = "sharpens, by adding what a Gaussian of sigma R would remove.",
        [GPUBLUR_MEDIAN] = "removes specks: the middle value of a square 2R+1 pixels wide.",
        [GPUBLUR_BILATERAL] = "a blur of sigma R that keeps edges.",
        [GPUBLUR_SOBEL] = "the strength of edges.",
        [GPUBLUR_MOTION] = "a streak that is 2R+1 pixels long.",
        [GPUBLUR_LENS] = "the mean of a disc of radius R, as from a lens out of focus.",
        [GPUBLUR_PIXELATE] = "square cells of one colour, R pixels wide.",
        [GPUBLUR_REDACT] = "fills regions without using their pixels, so none can be recovered.",
        [GPUBLUR_KERNEL] = "your own CUDA C++, chosen with --kernel FILE.",
        [GPUBLUR_RESIZE] = "scales the picture to --size.",
        [GPUBLUR_TONE] = "changes brightness, contrast and saturation, and adds a tint.",
        [GPUBLUR_BACKDROP] = "fits the picture into --size, over a blurred copy of itself.",
        [GPUBLUR_SHADOW] = "a drop shadow under a picture with alpha; --expand makes room.",
        [GPUBLUR_GLOW] = "adds a blur of the bright parts.",
        [GPUBLUR_HIGHPASS] = "the detail that a Gaussian of sigma R would remove, on grey.",
        [GPUBLUR_ERODE] = "the least value of a square that is 2R+1 pixels wide.",
        [GPUBLUR_DILATE] = "the greatest value of a square that is 2R+1 pixels wide.",
        [GPUBLUR_MATRIX] = "a weighted sum of neighbours, with your own --weights."};
    return summaries[kind];
}

static void print_option(const gb_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->value_name ? option->value_name : "");
    for (const char *line = option->help; *line; column = 0) {
        const int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_overview(void) {
    printf("Blur and filter images, on the CPU or a GPU, with the same pixels from both.\n\n"
           "Examples:\n%s\nUsage:\n%s\nOptions:\n",
           gb_examples_text, gb_usage_text);
    for (const gb_option *option = gb_options; option->name; option++)
        if (option->letter && strchr("rfob", option->letter))
            print_option(option);
    printf("\nMore: gpublur --help TOPIC, where TOPIC is a filter's name, all, or one of\n ");
    for (const gb_option *option = gb_options; option->name; option++)
        if (option->heading)
            printf(" %c%.*s", tolower(option->heading[0]), (int)strcspn(option->heading + 1, " "),
                   option->heading + 1);
    puts("\n\nExit status: 0 done, 1 a file failed, 2 wrong usage, 3 backend not available.");
}

/* False if no group has that topic. */
static bool print_groups(const char *topic) {
    int printed = 0;
    bool is_wanted = false;
    for (const gb_option *option = gb_options; option->name; option++) {
        if (option->heading) {
            const size_t length = strcspn(option->heading, " ");
            is_wanted =
                strcmp(topic, "all") == 0 ||
                (strlen(topic) == length && gb_compare_ignoring_case(topic, option->heading, length) == 0);
            if (is_wanted)
                printf("%s%s:\n", printed++ ? "\n" : "", option->heading);
        }
        if (is_wanted)
            print_option(option);
    }
    return printed > 0;
}

/* False if no filter has that name. */
static bool print_filter(const char *name) {
    const gb_filter_kind *kind;
    int index = 0;
    while ((kind = gb_filter_kind_of(index)) && strcmp(name, kind->name) != 0)
        index++;
    if (!kind)
        return false;
    printf("%s: %s\n\n", kind->name, gb_filter_summary(index));
    for (const gb_option *option = gb_options; option->name; option++)
        if (gb_is_setting_of(option, kind->takes))
            print_option(option);
    return true;
}

int gb_print_help(const gb_command *command) {
    const char *topic = command->help_topic;
    if (!topic || !(print_groups(topic) || print_filter(topic)))
        print_overview();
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
