/* Prints the man page or a shell's completions, from the table of options. The build runs this, and it is not
 * installed.
 *
 * usage: describe man < gpublur.1.in
 *        describe bash|zsh|fish */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "lib/internal.h"
#include "tool/cli/messages.h"
#include "tool/cli/options.h"

static void print_choices(const gb_option *option) {
    for (int i = 0; option->choice && option->choice(i); i++)
        printf("%s%s", i ? " " : "", option->choice(i));
}

/* On one line, with a backslash before each of `special`, and with `quote` for a single quote. */
static void print_text(const char *text, const char *special, const char *quote) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs(quote, stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text == '\n' ? ' ' : *text);
    }
}

static void print_roff(const char *text) {
    print_text(text, "-", "\\(aq");
}

static void print_roff_block(const char *lines) {
    puts(".nf");
    for (; *lines; lines++)
        *lines == '\n' ? (void)putchar('\n') : print_roff((char[]){*lines, '\0'});
    puts(".fi");
}

static void print_man_filter(int index) {
    const gb_filter_kind *kind = gb_filter_kind_of(index);
    printf(".TP\n.B %s\n", kind->name);
    print_roff(gb_filter_summary(index));
    if (kind->takes & GB_TAKES_RADIUS)
        printf("\nR can be up to %.0f.", (double)kind->max_radius);
    const char *before = "\nIts options:";
    for (const gb_option *option = gb_options; option->name; option++) {
        if (gb_is_setting_of(option, kind->takes)) {
            printf("%s \\-\\-", before);
            print_roff(option->name);
            before = ",";
        }
    }
    puts(before[0] == ',' ? "." : "");
}

static void print_man_option(const gb_option *option) {
    printf(option->letter ? ".TP\n\\fB\\-%c\\fR, \\fB\\-\\-" : ".TP\n\\fB\\-\\-", option->letter);
    print_roff(option->name);
    printf("\\fR \\fI%s\\fR\n", option->value_name ? option->value_name : "");
    print_roff(option->help);
    putchar('\n');
}

static void print_man_group(const char *topic) {
    bool is_wanted = false;
    for (const gb_option *option = gb_options; option->name; option++) {
        if (option->heading && (is_wanted = strncmp(option->heading, topic, strlen(topic)) == 0))
            printf(".SS %s\n", option->heading);
        if (is_wanted)
            print_man_option(option);
    }
}

static void print_man_line(const char *line) {
    char topic[32];
    if (strcmp(line, "@TITLE\n") == 0)
        puts(".TH GPUBLUR 1 \"\" \"gpublur " GPUBLUR_VERSION "\"\n.nh\n.ad l");
    else if (strcmp(line, "@SYNOPSIS\n") == 0)
        print_roff_block(gb_usage_text);
    else if (strcmp(line, "@EXAMPLES\n") == 0)
        print_roff_block(gb_examples_text);
    else if (sscanf(line, "@OPTIONS %31s", topic) == 1)
        print_man_group(topic);
    else if (strcmp(line, "@FILTERS\n") == 0)
        for (int kind = 0; gb_filter_kind_of(kind); kind++)
            print_man_filter(kind);
    else if (strncmp(line, ".\\\"", 3) != 0)
        fputs(line, stdout);
}

static void print_man_page(void) {
    for (char line[256]; fgets(line, sizeof line, stdin);)
        print_man_line(line);
}

static void print_bash(void) {
    puts("_gpublur() {\n    local word=${COMP_WORDS[COMP_CWORD]#=} previous=${COMP_WORDS[COMP_CWORD - 1]} "
         "words\n"
         "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n    case $previous in");
    for (const gb_option *option = gb_options; option->name; option++) {
        if (!option->value_name || gb_takes_path(option))
            continue;
        printf(option->letter ? "    -%c | " : "    ", option->letter);
        printf("--%s) words='", option->name);
        print_choices(option);
        puts("' ;;");
    }
    printf("    *)\n        [[ $word == -* ]] || return 0\n        words='");
    for (const gb_option *option = gb_options; option->name; option++)
        printf("--%s ", option->name);
    puts("' ;;\n    esac\n    compopt +o default 2> /dev/null\n    mapfile -t COMPREPLY < <(compgen -W "
         "\"$words\" -- \"$word\")\n}\n"
         "complete -o default -F _gpublur gpublur");
}

static void print_zsh_option(const gb_option *option, const char *dashes, const char *name,
                             const char *joint) {
    printf("    '*%s%s%s[", dashes, name, option->value_name ? joint : "");
    print_text(option->help, "[]:", "'\\''");
    fputs(!option->value_name     ? "]"
          : gb_takes_path(option) ? "]:path:_files"
          : option->choice        ? "]:value:("
                                  : "]:value: ",
          stdout);
    print_choices(option);
    puts(option->choice ? ")' \\" : "' \\");
}

static void print_zsh(void) {
    puts("#compdef gpublur\n_arguments -s -S \\");
    for (const gb_option *option = gb_options; option->name; option++) {
        print_zsh_option(option, "--", option->name, "=");
        if (option->letter)
            print_zsh_option(option, "-", (char[]){option->letter, '\0'}, "+");
    }
    puts("    '*:file:_files'");
}

static void print_fish(void) {
    for (const gb_option *option = gb_options; option->name; option++) {
        printf(option->letter ? "complete -c gpublur -s %c" : "complete -c gpublur", option->letter);
        printf(" -l %s%s -d '", option->name,
               !option->value_name     ? ""
               : gb_takes_path(option) ? " -r"
                                       : " -x");
        print_text(option->help, "", "\\'");
        fputs(option->choice ? "' -a '" : "", stdout);
        print_choices(option);
        puts("'");
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } kinds[] = {{"man", print_man_page}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t i = 0; argc == 2 && i < GB_COUNT(kinds); i++) {
        if (strcmp(argv[1], kinds[i].name) == 0) {
            kinds[i].print();
            return gb_finish_printing();
        }
    }
    return GB_EXIT_USAGE;
}
