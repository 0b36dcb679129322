#include "os/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/numbers.h"
#include "gpublur.h"
#include "os/cgroup.h"

int gb_process_id(void) {
    return getpid();
}

void gb_set_default_variable(const char *name, const char *value) {
    setenv(name, value, false);
}

/* The kernel refuses a mask with fewer bits than it has CPUs. One cpu_set_t has 1024, and Linux allows 8192.
 */
int gb_usable_cpus(void) {
    cpu_set_t mask[32];
    const int allowed = sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
    const int quota = gb_cgroup_cpus("");
    return gb_clamp(quota > 0 ? gb_min(allowed, quota) : allowed, 1, GPUBLUR_MAX_THREADS);
}

uint64_t gb_memory_quota(void) {
    const uint64_t quota = gb_cgroup_memory("");
    return quota > 0 ? quota : UINT64_MAX;
}

static uint64_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

uint64_t gb_address_space_limit(void) {
    return limit_on(RLIMIT_AS);
}

/* With no limit on the main thread's, glibc gives the others 2 MB. */
uint64_t gb_default_stack_bytes(void) {
    return limit_on(RLIMIT_STACK) == UINT64_MAX ? 2 << 20 : limit_on(RLIMIT_STACK);
}

int gb_free_descriptors(int enough) {
    const uint64_t limit = limit_on(RLIMIT_NOFILE);
    int count = 0;
    for (int descriptor = 0; count < enough && (uint64_t)descriptor < limit; descriptor++)
        count += fcntl(descriptor, F_GETFD) < 0;
    return count;
}

size_t gb_page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void gb_prefer_large_pages(void *start, size_t size) {
    const size_t large = 2 << 20, before = -(uintptr_t)start % large;
    if (size >= before + large)
        madvise((char *)start + before, (size - before) / large * large, MADV_HUGEPAGE);
}

/* Each arena would reserve 64 MB. */
void gb_allocator_save_address_space(void) {
    mallopt(M_ARENA_MAX, 1);
}

void gb_allocator_keep(int bytes) {
    mallopt(M_MMAP_THRESHOLD, bytes / 4);
    mallopt(M_TRIM_THRESHOLD, bytes);
}
