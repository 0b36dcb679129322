#include "lib/backends/cpu/cpu.h"
#include "lib/backends/cuda/cuda_backend.h"
#include "lib/backends/opencl/opencl_backend.h"

const gb_backend *const gb_backends[GB_BACKEND_COUNT + 1] = {&gb_cpu_backend, &gb_cuda_backend,
                                                             &gb_opencl_backend, NULL};

const gb_backend *gb_backend_of(int id) {
    const gb_backend *const *backend = gb_backends;
    while (*backend && (int)(*backend)->id != id)
        backend++;
    return *backend;
}

const char *gb_backend_name(int id) {
    const gb_backend *backend = gb_backend_of(id);
    return backend                      ? backend->name
           : id == GPUBLUR_BACKEND_AUTO ? "auto"
           : id == GPUBLUR_BACKEND_GPU  ? "gpu"
                                        : NULL;
}

bool gb_asks_for_gpu(int id) {
    const gb_backend *backend = gb_backend_of(id);
    return backend ? backend->is_gpu : id == GPUBLUR_BACKEND_GPU;
}
