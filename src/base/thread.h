#ifndef GB_BASE_THREAD_H
#define GB_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The number of CPUs that this process may run on, or fewer if that is all that its container's quota pays
 * for. */
int gb_usable_cpus(void);

/* Our own threads keep their arrays on the heap, and 8 MB each would eat an address space limit. */
enum {
    GB_DEFAULT_STACK = 0,
    GB_SMALL_STACK = 1 << 20
};

/* Starts a thread that asynchronous signals are never delivered to: they belong to the program. */
bool gb_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, size_t stack_bytes);

#endif
