/* Built without sanitizers, which do not know of the switching stacks. */
#include <ucontext.h>

#include <cstdlib>

#include "fibers.h"
#include "machine.h"

/* GCC would keep values in the registers that it sees a callee leave alone, which a switch does not. */
#if __has_attribute(noipa)
#define SWITCHES_FIBERS __attribute__((noipa))
#else
#define SWITCHES_FIBERS __attribute__((noinline))
#endif

namespace fake {

namespace {

/* Switching with swapcontext would make a system call each time. */
struct Resume {
    void *registers[5];
};

Resume scheduler, resumes[MAX_THREADS];
void *stacks[MAX_THREADS];

SWITCHES_FIBERS void jump(Resume &to) {
    __builtin_longjmp(to.registers, 1);
}

SWITCHES_FIBERS void start(int thread, void (*main)()) {
    static ucontext_t context;
    stacks[thread] = malloc(STACK_BYTES);
    getcontext(&context);
    context.uc_stack = {stacks[thread], 0, STACK_BYTES};
    makecontext(&context, main, 0);
    setcontext(&context);
}

} // namespace

SWITCHES_FIBERS void enter_fiber(int thread, void (*main)()) {
    if (__builtin_setjmp(scheduler.registers))
        return;
    if (stacks[thread])
        jump(resumes[thread]);
    start(thread, main);
}

SWITCHES_FIBERS void leave_fiber(int thread) {
    if (!__builtin_setjmp(resumes[thread].registers))
        jump(scheduler);
}

} // namespace fake
