#include "api/pace.h"

/* The driver and a context, on an H100. Twice the start covers the slower exit, and other machines. */
static const double START_MS = 220, MARGIN_MS = 2 * 220;
/* Until it is measured: both ways over PCIe, and one more copy on the host. */
static const double EXPECTED_GPU_MS_PER_MEGABYTE = 0.1;
/* A backend's first pieces run on cold caches and fresh pages, and say little. */
static const double CPU_SAMPLE_MS = 20, GPU_SAMPLE_MS = 60;

static double cpu_ms_per_megabyte(const gb_pace *pace) {
    return pace->cpu.ms < CPU_SAMPLE_MS ? 0 : pace->cpu.ms / pace->cpu.megabytes;
}

static double gpu_ms_per_megabyte(const gb_pace *pace) {
    return pace->gpu.ms < GPU_SAMPLE_MS ? EXPECTED_GPU_MS_PER_MEGABYTE : pace->gpu.ms / pace->gpu.megabytes;
}

bool gb_pace_favours_gpu(const gb_pace *pace) {
    return gpu_ms_per_megabyte(pace) < cpu_ms_per_megabyte(pace);
}

bool gb_pace_outlasts_start(double cpu_ms) {
    return cpu_ms > START_MS + MARGIN_MS;
}

bool gb_pace_repays_start(const gb_pace *pace, double remaining_megabytes) {
    if (!gb_pace_favours_gpu(pace))
        return false;
    const double left_when_ready = remaining_megabytes - START_MS / cpu_ms_per_megabyte(pace);
    return left_when_ready * (cpu_ms_per_megabyte(pace) - gpu_ms_per_megabyte(pace)) > MARGIN_MS;
}
