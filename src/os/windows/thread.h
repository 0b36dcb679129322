/* The types of os/thread.h, spelled without <windows.h>, whose macros would reach every file. */
#ifndef GB_OS_WINDOWS_THREAD_H
#define GB_OS_WINDOWS_THREAD_H

#include <stddef.h>

typedef struct gb_thread {
    void *handle;
    void *(*run)(void *);
    void *argument;
} gb_thread;

typedef struct gb_mutex {
    void *state;
} gb_mutex;

typedef struct gb_condition {
    void *state;
} gb_condition;

#define GB_MUTEX_INIT                                                                                        \
    { NULL }
#define GB_CONDITION_INIT                                                                                    \
    { NULL }

#endif
