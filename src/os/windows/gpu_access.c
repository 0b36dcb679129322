#include "os/gpu_access.h"

/* Any user of Windows may use its GPUs. */
bool gb_find_forbidden_gpu(char path[GB_GPU_PATH_BYTES]) {
    path[0] = '\0';
    return false;
}
