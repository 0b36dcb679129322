#include "lib/backends/cuda/probe.h"

#include "cuda/args.h"
#include "lib/backends/cuda/kernels.h"

enum {
    TENSOR_CAPABILITY = 80
};

static bool run_probe(gb_device *device, gb_probe_args args) {
    cu_function function = gb_device_kernel(device, "tensor_probe");
    *args.exact = false;
    return function && gb_device_launch(device, function, 1, GB_WARP, 0, NULL, &args) &&
           gb_device_check(device, device->cu.cuStreamSynchronize(NULL), "the GPU failed");
}

bool gb_probe_tensor_cores(gb_device *device) {
    if (device->capability < TENSOR_CAPABILITY)
        device->tensor_cores = GB_TENSORS_UNUSABLE;
    if (device->tensor_cores != GB_TENSORS_UNTESTED)
        return true;
    void *exact = NULL;
    if (!gb_device_check(device, device->cu.cuMemHostAlloc(&exact, sizeof(int), GB_CU_HOST_MAPPED),
                         "cannot start the GPU"))
        return false;
    const bool ran = run_probe(device, (gb_probe_args){exact});
    if (ran)
        device->tensor_cores = *(int *)exact ? GB_TENSORS_EXACT : GB_TENSORS_UNUSABLE;
    device->cu.cuMemFreeHost(exact);
    return ran;
}
