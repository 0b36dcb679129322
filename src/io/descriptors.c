#include "io/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* The flag is shared with every process that has the pipe, so it is not ours to clear. */
static bool is_worth_retrying(int descriptor, short event) {
    if (errno == EAGAIN)
        return poll(&(struct pollfd){descriptor, event, 0}, 1, -1) >= 0 || errno == EINTR;
    return errno == EINTR;
}

ssize_t gb_read_some(int descriptor, void *bytes, size_t most) {
    ssize_t count;
    do
        count = read(descriptor, bytes, most);
    while (count < 0 && is_worth_retrying(descriptor, POLLIN));
    return count;
}

bool gb_write_all(int descriptor, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, count - done);
        if (written < 0 && !is_worth_retrying(descriptor, POLLOUT))
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static ssize_t write_text(void *descriptor, const char *text, size_t size) {
    return gb_write_all(*(const int *)descriptor, text, size) ? (ssize_t)size : 0;
}

/* The C library's own streams drop their text when a non-blocking pipe is full. */
static bool replace_stream(FILE **stream, int *descriptor) {
    FILE *patient = fopencookie(descriptor, "w", (cookie_io_functions_t){.write = write_text});
    *stream = patient ? patient : *stream;
    return patient != NULL;
}

static bool is_closed(int descriptor) {
    return fcntl(descriptor, F_GETFD) < 0;
}

bool gb_prepare_standard_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (is_closed(descriptor) && open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return false;
    static int descriptors[] = {STDOUT_FILENO, STDERR_FILENO};
    static char line[BUFSIZ];
    /* One write for each line, so that the lines of parallel runs do not mix. */
    return replace_stream(&stdout, &descriptors[0]) && replace_stream(&stderr, &descriptors[1]) &&
           setvbuf(stderr, line, _IOLBF, sizeof line) == 0;
}

int gb_free_descriptors(int enough) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    int count = 0;
    for (int descriptor = 0; count < enough && (rlim_t)descriptor < limit.rlim_cur; descriptor++)
        count += is_closed(descriptor);
    return count;
}
