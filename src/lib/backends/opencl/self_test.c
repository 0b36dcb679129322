/* Runs kernels/portable/probe.cl, and does the same sums here. */
#include <math.h>
#include <stdlib.h>

#include "lib/backends/gpu/launch.h"
#include "lib/backends/opencl/device.h"
#include "portable/probe.h"

static const char *const KINDS[GB_PROBE_KINDS] = {
    [GB_PROBE_FUSED] = "fused multiply-add",
    [GB_PROBE_UNFUSED] = "multiplication and addition",
    [GB_PROBE_DIVISION] = "division",
    [GB_PROBE_ROOT] = "square root",
    [GB_PROBE_CONVERSION] = "conversion of integers",
    [GB_PROBE_SMALL_INTEGER] = "handling of tiny floats",
    [GB_PROBE_DOUBLE] = "double precision",
    [GB_PROBE_SHARED] = "local memory",
};

typedef struct probe {
    float operands[GB_PROBE_BLOCKS][GB_PROBE_THREADS][GB_PROBE_OPERANDS];
    float results[GB_PROBE_BLOCKS][GB_PROBE_THREADS][GB_PROBE_KINDS];
} probe;

/* Of either sign, from 1/16 to 16, with all their bits in use. */
static void choose_operands(probe *p) {
    float *operands = &p->operands[0][0][0];
    uint64_t state = 1;
    for (size_t i = 0; i < sizeof p->operands / sizeof *operands; i++) {
        state = state * 6364136223846793005U + 1;
        const uint32_t bits = (uint32_t)(state >> 32);
        operands[i] = gb_float_of_bits((bits & 0x83ffffff) + 0x3d800000);
    }
}

static void compute(float *results, float a, float b, float c) {
    const unsigned bits = gb_float_bits(a);
    results[GB_PROBE_FUSED] = fmaf(a, b, c);
    results[GB_PROBE_UNFUSED] = (a * c + b) - b;
    results[GB_PROBE_DIVISION] = a / b;
    results[GB_PROBE_ROOT] = sqrtf(fabsf(c));
    results[GB_PROBE_CONVERSION] = (float)((uint64_t)bits * 1001) + (float)(int)bits;
    results[GB_PROBE_SMALL_INTEGER] = ldexpf((float)(bits & 255), -22);
    const double part = (double)a / (bits % 9999 + 1), exact = part * part + c;
    results[GB_PROBE_DOUBLE] = (float)(exact - (float)exact);
}

/* GB_PROBE_KINDS if there is none. */
static int find_wrong_kind(const probe *p) {
    for (int i = 0; i < GB_PROBE_BLOCKS * GB_PROBE_THREADS; i++) {
        const int block = i / GB_PROBE_THREADS, thread = i % GB_PROBE_THREADS;
        const float *own = p->operands[block][thread];
        float expected[GB_PROBE_KINDS];
        compute(expected, own[0], own[1], own[2]);
        expected[GB_PROBE_SHARED] = p->operands[block][GB_PROBE_THREADS - 1 - thread][0];
        for (int kind = 0; kind < GB_PROBE_KINDS; kind++)
            if (p->results[block][thread][kind] != expected[kind])
                return kind;
    }
    return GB_PROBE_KINDS;
}

static bool run_probe(gb_gpu *gpu, probe *p, gb_device_buffer *buffers) {
    const gb_span rows = {0, GB_PROBE_BLOCKS};
    const gb_window operands = {(unsigned char *)p->operands, sizeof p->operands[0], rows, 0},
                    results = {(unsigned char *)p->results, sizeof p->results[0], rows, 0};
    gb_launch launch = {
        gpu->calls->find_kernel(gpu, &(gb_kernel_name){"probe", 1, .threads = GB_PROBE_THREADS}),
        .shared_bytes = GB_PROBE_THREADS * sizeof(float)};
    gb_window *source = &launch.args.stage.source.window, *target = &launch.args.stage.target.window;
    const bool queued = launch.kernel &&
                        gb_gpu_reserve_rows(gpu, &buffers[0], sizeof p->operands[0], rows, source) &&
                        gb_gpu_reserve_rows(gpu, &buffers[1], sizeof p->results[0], rows, target) &&
                        gpu->calls->begin_phase(gpu, 0, GB_PHASE_FILTER) &&
                        gpu->calls->copy(gpu, GB_UPLOAD, source, &operands, rows, sizeof p->operands[0]) &&
                        gpu->calls->queue_blocks(gpu, &launch, GB_PROBE_BLOCKS) &&
                        gpu->calls->copy(gpu, GB_DOWNLOAD, &results, target, rows, sizeof p->results[0]);
    return gpu->calls->wait(gpu) && queued;
}

bool gb_opencl_passes_self_test(gb_opencl_device *device) {
    gb_gpu *gpu = &device->gpu;
    probe *p = calloc(1, sizeof *p);
    if (!p)
        return gb_fail_memory(gpu->error);
    choose_operands(p);
    gb_device_buffer buffers[2] = {{0}};
    const bool ran = run_probe(gpu, p, buffers);
    const int kind = find_wrong_kind(p);
    gb_gpu_free(gpu, &buffers[0]);
    gb_gpu_free(gpu, &buffers[1]);
    free(p);
    return ran && (kind == GB_PROBE_KINDS ||
                   gb_fail(gpu->error, GPUBLUR_ERROR_UNAVAILABLE,
                           "%s fails the self-test of its %s, and would give other bytes; try a newer driver",
                           gpu->name, KINDS[kind]));
}
