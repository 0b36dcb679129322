#include "os/linux/cgroup.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/path.h"

enum {
    TEXT_BYTES = 4096
};

/* Version 1 spells "no limit" as a number near 2^63. */
static const double UNLIMITED = 0x1p62;

/* The text is empty if there is no such file. */
static char *read_text(char text[TEXT_BYTES], const char *folder, const char *name) {
    char path[GB_PATH_MAX];
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < GB_PATH_MAX;
    const int file = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    const ssize_t size = file < 0 ? 0 : read(file, text, TEXT_BYTES - 1);
    if (file >= 0)
        close(file);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

/* Each gives the quota that one group sets. Anything but a positive number means none. */
typedef double quota_reader(const char *group, bool version_1);

static double cpu_quota(const char *group, bool version_1) {
    char text[TEXT_BYTES], *rest;
    const double quota = strtod(read_text(text, group, version_1 ? "cpu.cfs_quota_us" : "cpu.max"), &rest);
    return quota > 0 ? quota / strtod(version_1 ? read_text(text, group, "cpu.cfs_period_us") : rest, NULL)
                     : 0;
}

static double memory_quota(const char *group, bool version_1) {
    char text[TEXT_BYTES];
    return strtod(read_text(text, group, version_1 ? "memory.limit_in_bytes" : "memory.max"), NULL);
}

static bool is_listed(char *list, const char *name) {
    for (const char *item; (item = strsep(&list, ","));)
        if (strcmp(item, name) == 0)
            return true;
    return false;
}

/* A line is NUMBER:CONTROLLERS:PATH, and that of version 2 has no controllers. NULL if there is no group. */
static const char *find_group(char *lines, const char *controller, bool *version_1) {
    const char *unified = NULL;
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (line && !controllers[0])
            unified = line;
        if ((*version_1 = line && is_listed(controllers, controller)))
            return line;
    }
    return unified;
}

/* A group is bound by the quotas of those above it. Going up to the mount also serves a container that is
 * told its path on the host, but has only its own group mounted. */
static double least_quota(const char *root, const char *controller, quota_reader *quota_of) {
    char lines[TEXT_BYTES], folder[GB_PATH_MAX + TEXT_BYTES];
    bool version_1 = false;
    const char *group = find_group(read_text(lines, root, "proc/self/cgroup"), controller, &version_1);
    if (!group)
        return 0;
    const int mount = snprintf(folder, GB_PATH_MAX, "%s/sys/fs/cgroup/%s", root, version_1 ? controller : "");
    snprintf(folder + mount, TEXT_BYTES, "%s", group[1] ? group : "");
    double least = UNLIMITED;
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + mount, '/')) {
        *end = '\0';
        const double quota = quota_of(folder, version_1);
        least = quota > 0 ? fmin(least, quota) : least;
    }
    return least < UNLIMITED ? least : 0;
}

int gb_cgroup_cpus(const char *root) {
    return (int)fmin(ceil(least_quota(root, "cpu", cpu_quota)), INT_MAX);
}

uint64_t gb_cgroup_memory(const char *root) {
    return (uint64_t)least_quota(root, "memory", memory_quota);
}
