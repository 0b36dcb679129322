/* Prints the man page or a shell's completions, from the table of options. The build runs this, and it is not
 * installed.
 *
 * usage: describe man|bash|zsh|fish */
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

static void print_roff_block(const char *title, const char *lines) {
    printf(".SH %s\n.nf\n", title);
    for (; *lines; lines++)
        *lines == '\n' ? (void)putchar('\n') : print_roff((char[]){*lines, '\0'});
    puts(".fi");
}

static void print_man_page(void) {
    puts(".TH GPUBLUR 1 \"\" \"gpublur " GPUBLUR_VERSION
         "\"\n.SH NAME\ngpublur \\- blur and filter images, on the CPU or a GPU");
    print_roff_block("SYNOPSIS", gb_usage_text);
    puts(".SH FILTERS");
    for (int kind = 0; gb_filter_kind_of(kind); kind++) {
        printf(".TP\n.B %s\n", gb_filter_kind_of(kind)->name);
        print_roff(gb_filter_summary(kind));
        putchar('\n');
    }
    puts(".SH OPTIONS");
    for (const gb_option *option = gb_options; option->name; option++) {
        if (option->heading)
            printf(".SS %s\n", option->heading);
        printf(option->letter ? ".TP\n\\fB\\-%c\\fR, \\fB\\-\\-" : ".TP\n\\fB\\-\\-", option->letter);
        print_roff(option->name);
        printf("\\fR \\fI%s\\fR\n", option->value_name ? option->value_name : "");
        print_roff(option->help);
        putchar('\n');
    }
    printf(".SH EXIT STATUS\n%s\n", gb_exit_status_text);
    puts(
        ".PP\nAfter \\-\\-doctor, 1 means wrong pixels, and 3 that only the CPU is usable.\n.SH ENVIRONMENT\n"
        "GPUBLUR_BACKEND is the default for \\-b. NVRTC is looked for in " GB_TOOLKIT_PLACES
        ".\nCompiled kernels are kept under XDG_CACHE_HOME.");
    print_roff_block("EXAMPLES", gb_examples_text);
    puts(".SH SEE ALSO\nThe manual, which is installed in share/doc/gpublur.");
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
