#include "os/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#ifdef __GLIBC__
static ssize_t write_text(void *descriptor, const char *text, size_t size) {
    return gb_write_all(*(const int *)descriptor, text, size) ? (ssize_t)size : 0;
}

static bool replace_stream(FILE **stream, int *descriptor) {
    FILE *patient = fopencookie(descriptor, "w", (cookie_io_functions_t){.write = write_text});
    *stream = patient ? patient : *stream;
    return patient != NULL;
}

/* The C library's own streams fail when a non-blocking pipe is full. glibc lets a program replace them. */
static bool make_streams_patient(void) {
    static int output = STDOUT_FILENO, errors = STDERR_FILENO;
    return replace_stream(&stdout, &output) && replace_stream(&stderr, &errors);
}
#else
static bool make_streams_patient(void) {
    return true;
}
#endif

bool gb_prepare_standard_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return false;
    static char line[BUFSIZ];
    /* One write for each line, so that the lines of parallel runs do not mix. */
    return make_streams_patient() && setvbuf(stderr, line, _IOLBF, sizeof line) == 0;
}

bool gb_is_terminal(int descriptor) {
    return isatty(descriptor);
}

bool gb_reader_has_left(void) {
    return errno == EPIPE;
}
