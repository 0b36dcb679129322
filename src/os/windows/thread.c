#include "os/thread.h"

#include "os/process.h"
#include "os/windows/win32.h"

_Static_assert(sizeof(gb_mutex) == sizeof(SRWLOCK) && sizeof(gb_condition) == sizeof(CONDITION_VARIABLE),
               "ours stand for Windows' own");

static DWORD WINAPI begin(void *argument) {
    const gb_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool gb_thread_start(gb_thread *thread, void *(*run)(void *), void *argument, size_t stack_bytes) {
    *thread = (gb_thread){NULL, run, argument};
    thread->handle =
        CreateThread(NULL, stack_bytes == GB_DEFAULT_STACK ? gb_default_stack_bytes() : stack_bytes, begin,
                     thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void gb_thread_join(gb_thread thread) {
    WaitForSingleObject(thread.handle, INFINITE);
    CloseHandle(thread.handle);
}

void gb_lock(gb_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void gb_unlock(gb_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void gb_wait(gb_condition *condition, gb_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

bool gb_wait_at_most(gb_condition *condition, gb_mutex *mutex, int ms) {
    return SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, (DWORD)ms, 0);
}

void gb_wake_one(gb_condition *condition) {
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void gb_wake_all(gb_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
