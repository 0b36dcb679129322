/* What the command prints and returns. File names are anybody's bytes, so they are escaped. */
#ifndef GB_TOOL_CLI_MESSAGES_H
#define GB_TOOL_CLI_MESSAGES_H

#include <stdio.h>

#include "base/error.h"
#include "os/libc.h"

enum {
    GB_EXIT_OK = 0,
    GB_EXIT_FAILED = 1,
    GB_EXIT_USAGE = 2,
    GB_EXIT_NO_BACKEND = 3
};

/* One line on standard error, with control characters and stray bytes spelled as \xNN. */
GB_PRINTF(1, 2) void gb_say(const char *format, ...);

void gb_print_escaped(FILE *stream, const char *text);

/* As gb_say, and is false. */
#define gb_usage_error(...) (gb_say(__VA_ARGS__), false)

/* In quotes. Bytes that are not UTF-8 become U+FFFD. */
void gb_print_json_string(FILE *stream, const char *text);

/* The path, or for "-" the stream's name. */
const char *gb_input_name(const char *path);
const char *gb_output_name(const char *path);

/* Says what went wrong with a file, and returns the exit status. */
int gb_report_failure(const char *name, const gb_error *error);
/* The same, where the fault may be that a gpublur_backend is not there. */
int gb_report_backend_failure(int backend, const char *name, const gb_error *error);

/* The exit status of a command whose result was text on standard output. */
int gb_finish_printing(void);

#endif
