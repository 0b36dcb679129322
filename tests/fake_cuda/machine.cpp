/* Each GPU thread is a fiber. A warp runs alone until it reaches a block barrier, which is the order most
 * likely to expose a missing one. Built without sanitizers, which do not know of the switching stacks. */
#include "machine.h"

#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <vector>

/* GCC would keep values in the registers that it sees a callee leave alone, which a switch does not. */
#if __has_attribute(noipa)
#define SWITCHES_FIBERS __attribute__((noipa))
#else
#define SWITCHES_FIBERS __attribute__((noinline))
#endif

#include "lib/plan/view.h"

namespace fake {

Position position;

namespace {

constexpr size_t STACK_BYTES = 128 << 10, COPY_BYTES = 16;

enum class State {
    ready,
    at_warp_barrier,
    at_block_barrier,
    finished
};

/* Switching with swapcontext would make a system call each time. */
struct Resume {
    void *registers[5];
};

struct Copy {
    void *to;
    const void *from;
    int group;
};

struct Fiber {
    Resume resume;
    void *stack;
    State state;
    int exchanges, copy_groups;
    std::deque<Copy> copies;
};

Fiber fibers[MAX_THREADS];
Resume scheduler;
const Kernel *running_kernel;
const void *running_args;
LaneWords exchanged[2][WARP]; /* a lane can be one exchange ahead of those still reading */

std::map<std::string, Kernel> &kernels() {
    static std::map<std::string, Kernel> all;
    return all;
}

SWITCHES_FIBERS void jump(Resume &to) {
    __builtin_longjmp(to.registers, 1);
}

SWITCHES_FIBERS void pause(State state) {
    fibers[position.thread].state = state;
    if (!__builtin_setjmp(fibers[position.thread].resume.registers))
        jump(scheduler);
}

void fiber_main() {
    for (;;) {
        running_kernel->body(running_args);
        pause(State::finished);
    }
}

SWITCHES_FIBERS void start(Fiber &fiber) {
    static ucontext_t context;
    fiber.stack = malloc(STACK_BYTES);
    getcontext(&context);
    context.uc_stack = {fiber.stack, 0, STACK_BYTES};
    makecontext(&context, fiber_main, 0);
    setcontext(&context);
}

SWITCHES_FIBERS void resume(int thread) {
    position.thread = thread;
    if (__builtin_setjmp(scheduler.registers))
        return;
    if (fibers[thread].stack)
        jump(fibers[thread].resume);
    start(fibers[thread]);
}

/* Whether the warp has stopped at a block barrier, and not at its end. */
bool run_warp(int first) {
    for (;;) {
        int counts[4] = {};
        for (int thread = first; thread < first + WARP; thread++) {
            if (fibers[thread].state != State::finished)
                resume(thread);
            counts[int(fibers[thread].state)]++;
        }
        if (counts[int(State::at_warp_barrier)] == 0)
            return counts[int(State::at_block_barrier)] > 0;
        if (counts[int(State::at_warp_barrier)] != WARP)
            fault("only part of a warp reached a warp-wide operation");
    }
}

void run_block() {
    for (int thread = 0; thread < position.threads; thread++) {
        fibers[thread].state = State::ready;
        fibers[thread].exchanges = 0;
        fibers[thread].copies.clear();
    }
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (int first = 0; first < position.threads; first += WARP)
            waiting |= run_warp(first);
    }
}

} // namespace

bool register_kernel(const Kernel &kernel) {
    kernels()[kernel.name] = kernel;
    return true;
}

const Kernel *find_kernel(const char *name) {
    const auto found = kernels().find(name);
    return found == kernels().end() ? nullptr : &found->second;
}

void run_grid(const Kernel &kernel, const void *args, int blocks, int threads, int shared_bytes) {
    std::vector<unsigned char> shared(shared_bytes);
    running_kernel = &kernel;
    running_args = args;
    for (int block = 0; block < blocks; block++) {
        shared.assign(shared.size(), 0xa5);
        position = {position.image, block, 0, threads, shared.data()};
        run_block();
    }
}

void sync_block() {
    pause(State::at_block_barrier);
}

const LaneWords *exchange(const unsigned *words, int count) {
    LaneWords *all = exchanged[fibers[position.thread].exchanges++ % 2];
    for (int i = 0; i < count; i++)
        all[position.thread % WARP][i] = words[i];
    pause(State::at_warp_barrier);
    return all;
}

void copy_later(void *to, const void *from) {
    if ((reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from)) % COPY_BYTES != 0)
        fault("a misaligned asynchronous copy");
    fibers[position.thread].copies.push_back({to, from, fibers[position.thread].copy_groups});
}

float widen_half(unsigned short half) {
    return gb_from_f16(half);
}

unsigned short narrow_to_half(float value) {
    return static_cast<unsigned short>(gb_to_f16(value));
}

void end_copy_group() {
    fibers[position.thread].copy_groups++;
}

void wait_for_copy_groups(int still_pending) {
    Fiber &fiber = fibers[position.thread];
    for (; !fiber.copies.empty() && fiber.copies.front().group < fiber.copy_groups - still_pending;
         fiber.copies.pop_front())
        memcpy(fiber.copies.front().to, fiber.copies.front().from, COPY_BYTES);
}

void fault(const char *what) {
    fprintf(stderr, "fake driver: %s\n", what);
    abort();
}

} // namespace fake
