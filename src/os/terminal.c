#include "os/terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include "os/text.h"

static bool write_text(void *descriptor, const char *text, size_t size) {
    return gb_write_all(*(const int *)descriptor, text, size);
}

/* The C library's own streams drop their text when a non-blocking pipe is full. */
static bool replace_stream(FILE **stream, gb_text_sink *sink) {
    FILE *patient = gb_open_text_sink(sink);
    *stream = patient ? patient : *stream;
    return patient != NULL;
}

bool gb_prepare_standard_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return false;
    static int output = STDOUT_FILENO, errors = STDERR_FILENO;
    static gb_text_sink sinks[] = {{write_text, &output}, {write_text, &errors}};
    static char line[BUFSIZ];
    /* One write for each line, so that the lines of parallel runs do not mix. */
    return replace_stream(&stdout, &sinks[0]) && replace_stream(&stderr, &sinks[1]) &&
           setvbuf(stderr, line, _IOLBF, sizeof line) == 0;
}

bool gb_is_terminal(int descriptor) {
    return isatty(descriptor);
}
