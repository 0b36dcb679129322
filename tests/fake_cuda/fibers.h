/* A stack for each GPU thread, and the switches between those and the scheduler. */
#ifndef TESTS_FAKE_CUDA_FIBERS_H
#define TESTS_FAKE_CUDA_FIBERS_H

#include <cstddef>

namespace fake {

constexpr size_t STACK_BYTES = 128 << 10;

/* Goes on where the fiber left, or the first time begins `main`, which never returns. */
void enter_fiber(int thread, void (*main)());
void leave_fiber(int thread);

} // namespace fake

#endif
