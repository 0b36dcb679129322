#include "base/thread.h"

#include <sched.h>
#include <signal.h>

#include "base/cgroup.h"
#include "base/numbers.h"
#include "gpublur.h"

/* The kernel refuses a mask with fewer bits than it has CPUs. One cpu_set_t has 1024, and Linux allows 8192.
 */
int gb_usable_cpus(void) {
    cpu_set_t mask[32];
    const int allowed = sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
    const int quota = gb_cgroup_cpus("");
    return gb_clamp(quota > 0 ? gb_min(allowed, quota) : allowed, 1, GPUBLUR_MAX_THREADS);
}

bool gb_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, size_t stack_bytes) {
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < GB_COUNT(synchronous); i++)
        sigdelset(&blocked, synchronous[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes != GB_DEFAULT_STACK)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
