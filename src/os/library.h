/* Libraries that are opened at run time. None is ever closed. */
#ifndef GB_OS_LIBRARY_H
#define GB_OS_LIBRARY_H

#include <stddef.h>

/* By its path, or by a name for the system to search for. NULL on failure. */
void *gb_library_open(const char *name);

/* Why this thread's latest attempt failed. */
const char *gb_library_error(void);

/* The file that it came from; NULL for NULL. */
const char *gb_library_path(void *library);

/* A function, and the place of its pointer in a struct. */
typedef struct gb_symbol {
    const char *name;
    size_t offset;
} gb_symbol;

/* Fills such a struct. Returns the name of a function that is missing, or NULL. */
const char *gb_load_symbols(void *table, void *library, const gb_symbol *symbols, size_t count);

#endif
