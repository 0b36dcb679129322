#include "os/process.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/numbers.h"
#include "gpublur.h"
#include "os/posix/extras.h"

int gb_process_id(void) {
    return getpid();
}

void gb_set_default_variable(const char *name, const char *value) {
    setenv(name, value, false);
}

int gb_usable_cpus(void) {
    return gb_min(gb_allowed_cpus(), GPUBLUR_MAX_THREADS);
}

static uint64_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

uint64_t gb_address_space_limit(void) {
    return limit_on(RLIMIT_AS);
}

/* That of the main thread, in whole pages. With no limit on that, it is 2 MB, as glibc has it. */
uint64_t gb_default_stack_bytes(void) {
    const uint64_t limit = limit_on(RLIMIT_STACK);
    return limit == UINT64_MAX ? 2 << 20 : limit - limit % gb_page_bytes();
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
