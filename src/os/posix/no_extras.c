/* For macOS, and for Android, which has Linux's calls but forbids an app to use several of them. */
#include <errno.h>
#include <unistd.h>

#include "base/numbers.h"
#include "os/posix/extras.h"
#include "os/process.h"

int gb_allowed_cpus(void) {
    return gb_max((int)sysconf(_SC_NPROCESSORS_ONLN), 1);
}

uint64_t gb_memory_quota(void) {
    return UINT64_MAX;
}

static bool refuse(void) {
    errno = ENOSYS;
    return false;
}

int gb_open_unnamed_file(const char *folder, unsigned mode) {
    (void)folder, (void)mode;
    return -1;
}

bool gb_name_file(int descriptor, const char *path) {
    (void)descriptor, (void)path;
    return refuse();
}

int gb_open_memory_file(void) {
    return -1;
}

bool gb_rename_without_replacing(const char *from, const char *to) {
    (void)from, (void)to;
    return refuse();
}

void gb_copy_access_list(const char *from, int descriptor) {
    (void)from, (void)descriptor;
}
