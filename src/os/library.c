#include "os/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

void *gb_library_open(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

const char *gb_library_error(void) {
    return dlerror();
}

const char *gb_library_path(void *library) {
    struct link_map *map;
    return library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : NULL;
}

const char *gb_load_symbols(void *table, void *library, const gb_symbol *symbols, size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return symbols[i].name;
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return NULL;
}
