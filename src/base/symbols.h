/* Filling a struct of function pointers from a library that was opened at run time. */
#ifndef GB_BASE_SYMBOLS_H
#define GB_BASE_SYMBOLS_H

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

typedef struct gb_symbol {
    const char *name;
    size_t offset;
} gb_symbol;

/* Returns the name of one that is missing, or NULL. */
static inline const char *gb_load_symbols(void *table, void *library, const gb_symbol *symbols,
                                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return symbols[i].name;
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return NULL;
}

#endif
