/* Libraries that are opened at run time. None is ever closed. */
#ifndef GB_OS_LIBRARY_H
#define GB_OS_LIBRARY_H

#include "os/path.h"

/* By its path, or by a name for the system to search for. Windows then looks beside our own file, beside the
 * program, in System32 and along PATH, but never in the current folder. NULL on failure. */
void *gb_library_open(const char *name);

/* Why this thread's latest attempt failed. */
const char *gb_library_error(void);

/* NULL if it has none by that name. */
void *gb_library_symbol(void *library, const char *name);

/* The file that it came from, found through one of its functions. NULL for NULL. */
char *gb_library_path(void *library, const char *function, char path[GB_PATH_MAX]);

/* A function, and the place of its pointer in a struct. */
typedef struct gb_symbol {
    const char *name;
    size_t offset;
} gb_symbol;

/* Fills such a struct. Returns the name of a function that is missing, or NULL. */
const char *gb_load_symbols(void *table, void *library, const gb_symbol *symbols, size_t count);

#endif
