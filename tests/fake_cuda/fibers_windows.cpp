#include <windows.h>

#include "fibers.h"
#include "machine.h"

namespace fake {

namespace {

void *scheduler, *fibers[MAX_THREADS];

void WINAPI begin(void *main) {
    reinterpret_cast<void (*)()>(main)();
}

} // namespace

void enter_fiber(int thread, void (*main)()) {
    static thread_local void *own = ConvertThreadToFiber(nullptr);
    scheduler = own;
    if (!fibers[thread])
        fibers[thread] = CreateFiberEx(0, STACK_BYTES, 0, begin, reinterpret_cast<void *>(main));
    SwitchToFiber(fibers[thread]);
}

void leave_fiber(int /* thread */) {
    SwitchToFiber(scheduler);
}

} // namespace fake
