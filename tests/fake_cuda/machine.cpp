/* Each GPU thread is a fiber. A warp runs alone until it reaches a block barrier, which is the order most
 * likely to expose a missing one. */
#include "machine.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "fibers.h"

#include "lib/plan/view.h"

namespace fake {

Position position;

namespace {

constexpr size_t COPY_BYTES = 16;

enum class State {
    ready,
    at_warp_barrier,
    at_block_barrier,
    finished
};

struct Copy {
    void *to;
    const void *from;
    int group;
};

struct Fiber {

    State state;
    int exchanges, copy_groups;
    std::deque<Copy> copies;
};

Fiber fibers[MAX_THREADS];

const Kernel *running_kernel;
const void *running_args;
LaneWords exchanged[2][WARP]; /* a lane can be one exchange ahead of those still reading */

std::map<std::string, Kernel> &kernels() {
    static std::map<std::string, Kernel> all;
    return all;
}

void pause(State state) {
    fibers[position.thread].state = state;
    leave_fiber(position.thread);
}

void fiber_main() {
    for (;;) {
        running_kernel->body(running_args);
        pause(State::finished);
    }
}

void resume(int thread) {
    position.thread = thread;
    enter_fiber(thread, fiber_main);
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
