#include "os/posix/extras.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/numbers.h"
#include "os/linux/cgroup.h"
#include "os/process.h"

/* The kernel refuses a mask with fewer bits than it has CPUs. One cpu_set_t has 1024, and Linux allows 8192.
 */
int gb_allowed_cpus(void) {
    cpu_set_t mask[32];
    const int allowed = sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
    const int quota = gb_cgroup_cpus("");
    return quota > 0 ? gb_min(allowed, quota) : allowed;
}

uint64_t gb_memory_quota(void) {
    const uint64_t quota = gb_cgroup_memory("");
    return quota > 0 ? quota : UINT64_MAX;
}

/* Only /proc can give it a name later. */
int gb_open_unnamed_file(const char *folder, unsigned mode) {
    return access("/proc/self/fd", X_OK) == 0 ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, mode) : -1;
}

bool gb_name_file(int descriptor, const char *path) {
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

int gb_open_memory_file(void) {
    return memfd_create("gpublur", MFD_CLOEXEC);
}

bool gb_rename_without_replacing(const char *from, const char *to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0;
}

void gb_copy_access_list(const char *from, int descriptor) {
    static const char name[] = "system.posix_acl_access";
    char list[XATTR_SIZE_MAX];
    const ssize_t size = getxattr(from, name, list, sizeof list);
    if (size > 0)
        fsetxattr(descriptor, name, list, (size_t)size, 0);
    else
        fremovexattr(descriptor, name);
}
