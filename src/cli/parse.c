#include "cli/parse.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/values.h"

/* getopt_long's code for option i, clear of every letter. It gives NAME_CODE for a file name. */
enum {
    FIRST_LONG_CODE = 256,
    NAME_CODE = 1,
    MAX_NAMES = 2
};

static const double BENCH_RADIUS = 8;

#define usage_error(...) (gb_say(__VA_ARGS__), false)

typedef struct parser {
    gb_command *command;
    struct option long_options[GB_MAX_OPTIONS];
    char letters[2 * GB_MAX_OPTIONS + 3];
    const char *names[MAX_NAMES];
    int name_count;
} parser;

/* The leading "-" keeps names in their places, whatever POSIXLY_CORRECT says. */
static void describe_options(parser *p) {
    char *letter = stpcpy(p->letters, "-:");
    for (int i = 0; gb_options[i].name; i++) {
        const gb_option *option = &gb_options[i];
        p->long_options[i] =
            (struct option){option->name, option->value_name != NULL, NULL, FIRST_LONG_CODE + i};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value_name)
            *letter++ = ':';
    }
}

static const gb_option *option_with_code(int code) {
    for (int i = 0; gb_options[i].name; i++)
        if (code == FIRST_LONG_CODE + i || (code && code == gb_options[i].letter))
            return &gb_options[i];
    return NULL;
}

static bool add_name(parser *p, const char *name) {
    if (p->name_count == MAX_NAMES)
        return usage_error("too many names, from '%s' on: give one INPUT and one OUTPUT", name);
    p->names[p->name_count++] = name;
    return name[0] || usage_error("a file name is empty");
}

/* `word` is the argument that getopt_long was looking at. */
static bool take_option(parser *p, int code, const char *word) {
    const bool refused = code == '?' || code == ':', is_long = word[1] == '-';
    const gb_option *option = option_with_code(refused ? optopt : code);
    if (!option && !is_long)
        return usage_error("unknown option -%c (a name that begins with a dash goes after --); see --help",
                           optopt);
    if (!option)
        return usage_error("unknown option %s; see --help", word);
    /* An abbreviation that works today would break when a later option begins the same way. */
    if (is_long && strcspn(word + 2, "=") != strlen(option->name))
        return usage_error("unknown option %s; did you mean --%s?", word, option->name);
    if (refused)
        return usage_error("--%s %s", option->name, code == ':' ? "needs a value" : "takes no value");
    gb_error error = {0};
    return option->set(p->command, optarg, &error) ||
           usage_error("--%s '%s': %s", option->name, optarg, error.text);
}

static bool only_prints(const gb_command *command) {
    return command->action == GB_ACTION_HELP || command->action == GB_ACTION_VERSION;
}

static bool read_arguments(parser *p, int argc, char **argv) {
    while (optind < argc && !only_prints(p->command)) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, p->letters, p->long_options, NULL);
        if (code == -1)
            break;
        if (!(code == NAME_CODE ? add_name(p, optarg) : take_option(p, code, word)))
            return false;
    }
    for (int i = optind; i < argc && !only_prints(p->command); i++)
        if (!add_name(p, argv[i]))
            return false;
    return true;
}

static bool read_environment(gb_command *command) {
    const char *backend = getenv("GPUBLUR_BACKEND");
    gb_error error = {0};
    return command->has_backend || !backend || !backend[0] ||
           gb_parse_choice(backend, gb_backend_names, &command->options.backend, &error) ||
           usage_error("GPUBLUR_BACKEND '%s': %s", backend, error.text);
}

static bool check_filter(const gb_command *command) {
    const gpublur_filter *filter = &command->job.filter;
    if (command->has_sigma && filter->kind != GPUBLUR_GAUSSIAN)
        return usage_error("--sigma is for the Gaussian; give a box's size with -r");
    if (filter->passes > 0 && filter->kind != GPUBLUR_BOX)
        return usage_error("--passes is for -f box; a Gaussian gets wider with a larger -r");
    return true;
}

static bool choose_format(gb_file_job *job) {
    const char *base = basename(job->output_path), *dot = strrchr(base, '.');
    gb_error error = {0};
    return job->format || !dot || dot == base || gb_parse_format(dot + 1, &job->format, &error) ||
           usage_error("%s: the extension is not a format that gpublur writes: %s; or give --format",
                       job->output_path, error.text);
}

static bool complete_filtering(parser *p) {
    gb_file_job *job = &p->command->job;
    job->input_path = p->name_count > 0 ? p->names[0] : "-";
    job->output_path = p->name_count > 1 ? p->names[1] : "-";
    if (p->command->json)
        return usage_error("--json is for --bench; --stats gives a run's timings as JSON");
    if (!p->command->has_radius)
        return usage_error(
            "give the size of the blur with -r, as in: gpublur in.png out.png -r 8; see --help");
    if (strcmp(job->input_path, "-") == 0 && isatty(STDIN_FILENO))
        return usage_error("name an input file, or pipe an image in; see --help");
    if (strcmp(job->output_path, "-") == 0 && isatty(STDOUT_FILENO))
        return usage_error("will not write an image to the terminal; name an output file, or redirect");
    return choose_format(job);
}

static bool complete_bench(parser *p) {
    p->command->job.input_path = p->name_count > 0 ? p->names[0] : NULL;
    if (!p->command->has_radius)
        p->command->job.filter.radius = BENCH_RADIUS;
    return p->name_count <= 1 || usage_error("--bench writes no image, so it takes one name at most");
}

bool gb_parse_command(gb_command *command, int argc, char **argv) {
    *command = (gb_command){.job = gb_default_file_job(), .options = GPUBLUR_OPTIONS_INIT};
    parser p = {.command = command};
    describe_options(&p);
    if (!read_arguments(&p, argc, argv))
        return false;
    return only_prints(command) ||
           (read_environment(command) && check_filter(command) &&
            (command->action == GB_ACTION_BENCH ? complete_bench(&p) : complete_filtering(&p)));
}
