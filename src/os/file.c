#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/path.h"

int gb_open_for_reading(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC);
}

void gb_close(int descriptor) {
    close(descriptor);
}

int gb_open_in_memory(const void *bytes, size_t count, char path[GB_MEMORY_PATH_BYTES]) {
    const int descriptor = memfd_create("gpublur", MFD_CLOEXEC);
    snprintf(path, GB_MEMORY_PATH_BYTES, "/proc/self/fd/%d", descriptor);
    if (descriptor < 0 || gb_write_all(descriptor, bytes, count))
        return descriptor;
    close(descriptor);
    return -1;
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

ptrdiff_t gb_read_some_at(int descriptor, int64_t offset, void *bytes, size_t most) {
    return TEMP_FAILURE_RETRY(pread(descriptor, bytes, most, offset));
}

ptrdiff_t gb_read_some(int descriptor, void *bytes, size_t most) {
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

/* 1 MB is what anyone may ask for. The default of 64 KB costs a switch of process every few rows. */
void gb_widen_pipe(int descriptor) {
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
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
