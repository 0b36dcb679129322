#include "os/gpu_access.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/numbers.h"

bool gb_find_forbidden_gpu(char path[GB_GPU_PATH_BYTES]) {
    static const char *const paths[] = {"/dev/dri/renderD128", "/dev/dri/renderD129", "/dev/kfd",
                                        "/dev/nvidiactl"};
    for (size_t i = 0; i < GB_COUNT(paths); i++)
        if (access(paths[i], R_OK | W_OK) != 0 && errno == EACCES)
            return snprintf(path, GB_GPU_PATH_BYTES, "%s", paths[i]) > 0;
    return false;
}
