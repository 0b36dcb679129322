#include "lib/backends/cuda/diagnosis.h"

#include <stdlib.h>

#include "os/system.h"

bool gb_refuses_ptx(cu_result result) {
    return result == GB_CU_INVALID_PTX || result == GB_CU_NO_PTX_COMPILER || result == GB_CU_PTX_TOO_NEW ||
           result == GB_CU_PTX_DISABLED;
}

static const char *explain_no_device(void) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (!visible)
        return "the driver sees no GPU; " GB_NO_GPU_REMEDY;
    return visible[0] ? "CUDA_VISIBLE_DEVICES names no GPU of this machine; unset it, or set it to a number "
                        "that nvidia-smi lists"
                      : "CUDA_VISIBLE_DEVICES is empty, which hides every GPU; unset it";
}

const char *gb_diagnose(cu_result result) {
    switch (result) {
    case GB_CU_OUT_OF_MEMORY:
        return "the GPU is out of memory; close the programs that nvidia-smi lists, or use another GPU";
    case GB_CU_STUB_LIBRARY:
        return "libcuda.so.1 is the toolkit's stub, not the driver; take the stubs folder out of "
               "LD_LIBRARY_PATH";
    case GB_CU_NO_DEVICE:
        return explain_no_device();
    case GB_CU_DRIVER_MISMATCH:
    case GB_CU_COMPAT_MISMATCH:
        return "the driver's library and its kernel module have different versions; " GB_MISMATCH_REMEDY;
    case GB_CU_INVALID_PTX:
    case GB_CU_PTX_TOO_NEW:
        return "the kernels' PTX is too new for this driver; update the driver, or install NVRTC of the "
               "driver's CUDA version";
    case GB_CU_NO_PTX_COMPILER:
    case GB_CU_PTX_DISABLED:
        return "the driver's PTX compiler is missing or turned off; " GB_NO_JIT_REMEDY
               ", or unset CUDA_DISABLE_PTX_JIT";
    default:
        return NULL;
    }
}
