#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/path.h"

/* macOS refuses to move 2 GB at once. */
static size_t at_once(size_t count) {
    return count < 1 << 30 ? count : 1 << 30;
}

int gb_open_for_reading(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC);
}

int gb_create_new_file(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

int gb_open_device(const char *path) {
    return open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
}

int gb_duplicate(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

bool gb_close(int descriptor) {
    return close(descriptor) == 0;
}

FILE *gb_open_stream(const char *path, bool for_writing) {
    return fopen(path, for_writing ? "we" : "re");
}

int64_t gb_file_position(int descriptor) {
    return lseek(descriptor, 0, SEEK_CUR);
}

/* The flag is shared with every process that has the pipe, so it is not ours to clear. */
static bool is_worth_retrying(int descriptor, short event) {
    if (errno == EAGAIN)
        return poll(&(struct pollfd){descriptor, event, 0}, 1, -1) >= 0 || errno == EINTR;
    return errno == EINTR;
}

ptrdiff_t gb_read_some(int descriptor, void *bytes, size_t most) {
    ssize_t count;
    do
        count = read(descriptor, bytes, at_once(most));
    while (count < 0 && is_worth_retrying(descriptor, POLLIN));
    return count;
}

ptrdiff_t gb_read_some_at(int descriptor, int64_t offset, void *bytes, size_t most) {
    ssize_t count;
    do
        count = pread(descriptor, bytes, at_once(most), offset);
    while (count < 0 && errno == EINTR);
    return count;
}

bool gb_write_all(int descriptor, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, at_once(count - done));
        if (written < 0 && !is_worth_retrying(descriptor, POLLOUT))
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool gb_write_all_at(int descriptor, int64_t offset, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written =
            pwrite(descriptor, (const char *)bytes + done, at_once(count - done), offset + (int64_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* On macOS, fsync stops at the drive's cache. */
bool gb_sync(int descriptor) {
#ifdef F_FULLFSYNC
    if (fcntl(descriptor, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(descriptor) == 0;
}

bool gb_write_private_file(const char *path, const void *bytes, size_t count) {
    char temporary[GB_PATH_MAX + 8];
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return false;
    const bool written = gb_write_all(file, bytes, count);
    if (close(file) == 0 && written && rename(temporary, path) == 0)
        return true;
    unlink(temporary);
    return false;
}

const char *gb_reason(int error_number) {
    return strerror(error_number);
}
