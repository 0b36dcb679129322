#include "cuda/toolkit.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"

static void *open_in(const char *root, const char *folder, const char *name) {
    static const char *const versions[] = {".13", ".12", ".11.2", ".11", ""};
    void *library = NULL;
    for (size_t i = 0; !library && i < GB_COUNT(versions); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%slib%s.so%s", root, folder, name, versions[i]);
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    return library;
}

void *gb_toolkit_open(const char *name) {
    const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"),
                                 "/usr/local/cuda"};
    void *library = open_in("", "", name);
    for (size_t i = 0; !library && i < 2 * GB_COUNT(roots); i++)
        if (roots[i / 2] && roots[i / 2][0])
            library = open_in(roots[i / 2], i % 2 ? "/lib/" : "/lib64/", name);
    return library;
}

const char *gb_library_path(void *library) {
    struct link_map *map;
    return library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : NULL;
}
