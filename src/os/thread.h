/* Threads, and what they need to take turns. */
#ifndef GB_OS_THREAD_H
#define GB_OS_THREAD_H

#include <stdbool.h>
#include <stddef.h>

/* A thread has to stay where it is until it is joined. A mutex or a condition need not be destroyed. */
#ifdef _WIN32
#include "os/windows/thread.h"
#else
#include <pthread.h>

typedef pthread_t gb_thread;
typedef pthread_mutex_t gb_mutex;
typedef pthread_cond_t gb_condition;

#define GB_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define GB_CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif

/* Our own threads keep their arrays on the heap, and 8 MB each would eat an address space limit. */
enum {
    GB_DEFAULT_STACK = 0,
    GB_SMALL_STACK = 1 << 20
};

/* Starts a thread that asynchronous signals are never delivered to: they belong to the program. */
bool gb_thread_start(gb_thread *thread, void *(*run)(void *), void *argument, size_t stack_bytes);
void gb_thread_join(gb_thread thread);

void gb_lock(gb_mutex *mutex);
void gb_unlock(gb_mutex *mutex);

/* The mutex is released for as long as these wait. The second is false if the time ran out. */
void gb_wait(gb_condition *condition, gb_mutex *mutex);
bool gb_wait_at_most(gb_condition *condition, gb_mutex *mutex, int ms);

void gb_wake_one(gb_condition *condition);
void gb_wake_all(gb_condition *condition);

#endif
