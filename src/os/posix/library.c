#include "os/library.h"

#include <dlfcn.h>
#include <stdio.h>

void *gb_library_open(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

const char *gb_library_error(void) {
    return dlerror();
}

void *gb_library_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

char *gb_library_path(void *library, const char *function, char path[GB_PATH_MAX]) {
    const void *address = library ? dlsym(library, function) : NULL;
    Dl_info found;
    return address && dladdr(address, &found) && snprintf(path, GB_PATH_MAX, "%s", found.dli_fname) > 0
               ? path
               : NULL;
}
