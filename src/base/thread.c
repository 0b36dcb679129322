#include "base/thread.h"

#include <sched.h>
#include <signal.h>

#include "base/numbers.h"
#include "gpublur.h"

int gb_usable_cpus(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    return gb_clamp(CPU_COUNT(&allowed), 1, GPUBLUR_MAX_THREADS);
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
