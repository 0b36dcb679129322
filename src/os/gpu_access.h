/* The files through which drivers reach GPUs. */
#ifndef GB_OS_GPU_ACCESS_H
#define GB_OS_GPU_ACCESS_H

#include <stdbool.h>

enum {
    GB_GPU_PATH_BYTES = 32
};

/* Whether there is one that this process may not open. */
bool gb_find_forbidden_gpu(char path[GB_GPU_PATH_BYTES]);

#endif
