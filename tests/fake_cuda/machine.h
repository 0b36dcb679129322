/* A make-believe GPU that runs the real kernels' source on the host, one block at a time. It checks host
 * logic and indexing. It says nothing about the PTX, about races or about speed. */
#ifndef FAKE_CUDA_MACHINE_H
#define FAKE_CUDA_MACHINE_H

namespace fake {

constexpr int WARP = 32, MAX_THREADS = 1024, MAX_EXCHANGED = 6;

struct Kernel {
    const char *name;
    int max_threads;
    void (*body)(const void *args);
};

/* Returns true, so that it can initialise a static variable. */
bool register_kernel(const Kernel &kernel);
const Kernel *find_kernel(const char *name);

void run_grid(const Kernel &kernel, const void *args, int blocks, int threads, int shared_bytes);

/* For the thread that is running. */
struct Position {
    int image, block, thread, threads;
    unsigned char *shared;
};
extern Position position;

void sync_block();

/* Waits for the whole warp, and gives every lane's words. */
typedef unsigned LaneWords[MAX_EXCHANGED];
const LaneWords *exchange(const unsigned *words, int count);

/* A copy happens only when it is waited for, which shows up a missing wait. */
void copy_later(void *to, const void *from);
void end_copy_group();
void wait_for_copy_groups(int still_pending);

float widen_half(unsigned short half);
unsigned short narrow_to_half(float value);

[[noreturn]] void fault(const char *what);

/* In the tensor cores. */
extern bool flushes_subnormals;

} // namespace fake

#endif
