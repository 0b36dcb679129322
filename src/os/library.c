#include "os/library.h"

#include <string.h>

const char *gb_load_symbols(void *table, void *library, const gb_symbol *symbols, size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *address = gb_library_symbol(library, symbols[i].name);
        if (!address)
            return symbols[i].name;
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return NULL;
}
