#include "lib/backends/cpu/cpu.h"
#include "lib/backends/cuda/cuda_backend.h"

const gb_backend *const gb_backends[GB_BACKEND_COUNT + 1] = {&gb_cpu_backend, &gb_cuda_backend, NULL};

const gb_backend *gb_backend_of(int id) {
    const gb_backend *const *backend = gb_backends;
    while (*backend && (int)(*backend)->id != id)
        backend++;
    return *backend;
}
