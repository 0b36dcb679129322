/* The quotas of the container that the process runs in, from Linux's control groups of version 1 or 2. */
#ifndef GB_OS_LINUX_CGROUP_H
#define GB_OS_LINUX_CGROUP_H

#include <stdint.h>

/* `root` is put before /proc and /sys; it is "" but in tests. Both give 0 where there is no quota. */

/* Rounded up to whole CPUs. */
int gb_cgroup_cpus(const char *root);
uint64_t gb_cgroup_memory(const char *root);

#endif
