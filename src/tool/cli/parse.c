#include "tool/cli/parse.h"

#include <getopt.h>
#include <string.h>

#include "tool/cli/messages.h"
#include "tool/cli/validate_arguments.h"

/* getopt_long's code for option i, clear of every letter. It gives NAME_CODE for a file name. */
enum {
    FIRST_LONG_CODE = 256,
    NAME_CODE = 1
};

typedef struct parser {
    gb_command *command;
    struct option long_options[GB_MAX_OPTIONS];
    char letters[2 * GB_MAX_OPTIONS + 3];
    char **names; /* they overwrite the arguments that have been read */
    int name_count;
} parser;

/* The leading "-" keeps names in their places, whatever POSIXLY_CORRECT says. */
static void describe_options(parser *p) {
    char *letter = p->letters;
    *letter++ = '-';
    *letter++ = ':';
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

static bool add_name(parser *p, char *name) {
    gb_tidy_path(name);
    p->names[p->name_count++] = name;
    return name[0] || gb_usage_error("a file name is empty");
}

/* `word` is the argument that getopt_long was looking at. */
static bool take_option(parser *p, int code, const char *word) {
    const bool refused = code == '?' || code == ':', is_long = word[1] == '-';
    const gb_option *option = option_with_code(refused ? optopt : code);
    if (!option && !is_long)
        return gb_usage_error("unknown option -%c (a name that begins with a dash goes after --); see --help",
                              optopt);
    if (!option)
        return gb_usage_error("unknown option %s; see --help", word);
    /* An abbreviation that works today would break when a later option begins the same way. */
    if (is_long && strcspn(word + 2, "=") != strlen(option->name))
        return gb_usage_error("unknown option %s; did you mean --%s?", word, option->name);
    if (refused)
        return gb_usage_error("--%s %s", option->name, code == ':' ? "needs a value" : "takes no value");
    if (gb_takes_path(option))
        gb_tidy_path(optarg);
    gb_last_step_options(p->command)->given |= option->setting;
    gb_error error = {0};
    char step[24] = "";
    if (p->command->job.steps.count > 1)
        snprintf(step, sizeof step, "step %d: ", p->command->job.steps.count);
    return option->set(p->command, optarg, &error) ||
           (optarg ? gb_usage_error("%s--%s '%s': %s", step, option->name, optarg, error.text)
                   : gb_usage_error("--%s: %s", option->name, error.text));
}

static bool is_long_name(const char *name) {
    for (int i = 0; gb_options[i].name; i++)
        if (strcmp(name, gb_options[i].name) == 0)
            return true;
    return false;
}

/* ImageMagick's users write whole words after one dash, which would be read as a letter and its value. After
 * -o, and for -help, that reading works, and stays. */
static bool check_single_dash(const char *word, const char *next) {
    if (strcmp(word, "-blur") == 0 || strcmp(word, "-gaussian-blur") == 0) {
        const char *sigma = next ? strpbrk(next, "xX") : NULL;
        return gb_usage_error("%s is ImageMagick's; give the sigma, which is the number after its x: -r %s",
                              word, sigma && sigma[1] ? sigma + 1 : "8");
    }
    return word[0] != '-' || word[1] == 'o' || word[1] == 'h' || !is_long_name(word + 1) ||
           gb_usage_error("unknown option %s; did you mean -%s?", word, word);
}

static bool only_prints(const gb_command *command) {
    return command->action == GB_ACTION_HELP || command->action == GB_ACTION_VERSION;
}

/* musl's getopt_long would take a lone "-" for the end of the options. */
static int next_code(const parser *p, int argc, char **argv) {
    if (strcmp(argv[optind], "-") != 0)
        return getopt_long(argc, argv, p->letters, p->long_options, NULL);
    optarg = argv[optind++];
    return NAME_CODE;
}

static bool read_arguments(parser *p, int argc, char **argv) {
    while (optind < argc && !only_prints(p->command)) {
        const char *word = argv[optind];
        if (!check_single_dash(word, argv[optind + 1]))
            return false;
        const int code = next_code(p, argc, argv);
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

bool gb_parse_command(gb_command *command, int argc, char **argv) {
    *command = (gb_command){.job = gb_default_file_job(), .options = GPUBLUR_OPTIONS_INIT, .batch.shards = 1};
    parser p = {.command = command, .names = argv + 1};
    describe_options(&p);
    if (!read_arguments(&p, argc, argv))
        return false;
    if (command->action == GB_ACTION_HELP && optind < argc)
        command->help_topic = argv[optind];
    return only_prints(command) || gb_validate_arguments(command, p.names, p.name_count);
}
