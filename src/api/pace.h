/* How fast each backend has been at one plan, and what follows from that for `auto`. Work is measured in
 * the bytes that its stages read and write, which is what the GPU's time depends on: its kernels are far
 * faster than its copies. */
#ifndef GB_API_PACE_H
#define GB_API_PACE_H

#include <stdbool.h>

typedef struct gb_rate {
    double ms, megabytes;
} gb_rate;

typedef struct gb_pace {
    gb_rate cpu, gpu;
} gb_pace;

/* Whether a GPU that is up should take the next piece. */
bool gb_pace_favours_gpu(const gb_pace *pace);

/* Whether work that would take the CPU this long is better off waiting for the GPU. */
bool gb_pace_outlasts_start(double cpu_ms);

/* Whether starting the GPU now should finish the remaining work sooner. */
bool gb_pace_repays_start(const gb_pace *pace, double remaining_megabytes);

#endif
