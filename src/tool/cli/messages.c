#include "tool/cli/messages.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "lib/internal.h"
#include "os/file.h"
#include "os/path.h"
#include "os/terminal.h"
#include "os/text.h"
#include "tool/cli/progress.h"

static bool is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0);
}

static void print_escaped(FILE *stream, const char *text, bool json) {
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        uint32_t c;
        length = gb_decode_utf8(text, left, &c);
        const bool stray = length == 0;
        if (stray || is_control(c))
            length = stray || !json ? 1 : length;
        if (json && (stray || is_control(c) || c == '"' || c == '\\'))
            fprintf(stream, "\\u%04x", stray ? 0xfffdU : (unsigned)c);
        else if (stray || is_control(c))
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        else
            fwrite(text, 1, length, stream);
    }
}

void gb_print_escaped(FILE *stream, const char *text) {
    print_escaped(stream, text, false);
}

void gb_say(const char *format, ...) {
    char line[2 * GB_PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    gb_begin_line();
    fputs("gpublur: ", stderr);
    print_escaped(stderr, line, false);
    fputc('\n', stderr);
    gb_end_line();
}

void gb_print_json_string(FILE *stream, const char *text) {
    fputc('"', stream);
    print_escaped(stream, text, true);
    fputc('"', stream);
}

const char *gb_input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

const char *gb_output_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

int gb_report_backend_failure(int backend, const char *name, const gb_error *error) {
    if (error->status != GPUBLUR_ERROR_UNAVAILABLE)
        return gb_report_failure(name, error);
    gb_say("the %s backend is not available: %s; -b cpu gives the same pixels", gb_backend_name(backend),
           error->text);
    return GB_EXIT_NO_BACKEND;
}

int gb_report_failure(const char *name, const gb_error *error) {
    gb_say("%s: %s%s", name, error->text,
           error->status == GPUBLUR_ERROR_DEVICE ? "; -b cpu gives the same pixels" : "");
    return GB_EXIT_FAILED;
}

int gb_finish_printing(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return GB_EXIT_OK;
    if (!gb_reader_has_left())
        gb_say("standard output: cannot write: %s", gb_reason(errno));
    return GB_EXIT_FAILED;
}
