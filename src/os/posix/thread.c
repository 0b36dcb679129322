#include "os/thread.h"

#include <signal.h>
#include <time.h>

#include "base/numbers.h"
#include "os/process.h"

bool gb_thread_start(gb_thread *thread, void *(*run)(void *), void *argument, size_t stack_bytes) {
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < GB_COUNT(synchronous); i++)
        sigdelset(&blocked, synchronous[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    /* Left to themselves, macOS would give it 512 KB and musl 128 KB. */
    pthread_attr_setstacksize(&attributes,
                              stack_bytes == GB_DEFAULT_STACK ? gb_default_stack_bytes() : stack_bytes);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void gb_thread_join(gb_thread thread) {
    pthread_join(thread, NULL);
}

void gb_lock(gb_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void gb_unlock(gb_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void gb_wait(gb_condition *condition, gb_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

bool gb_wait_at_most(gb_condition *condition, gb_mutex *mutex, int ms) {
    enum {
        BILLION = 1000000000
    };
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    const long long nanoseconds = now.tv_nsec + ms * 1000000LL;
    return pthread_cond_timedwait(
               condition, mutex,
               &(struct timespec){now.tv_sec + nanoseconds / BILLION, nanoseconds % BILLION}) == 0;
}

void gb_wake_one(gb_condition *condition) {
    pthread_cond_signal(condition);
}

void gb_wake_all(gb_condition *condition) {
    pthread_cond_broadcast(condition);
}
