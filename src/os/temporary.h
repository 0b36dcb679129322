/* Temporary names, which a signal that ends the program removes first. Any thread may use these. */
#ifndef GB_OS_TEMPORARY_H
#define GB_OS_TEMPORARY_H

#include "os/path.h"

#define GB_TEMPORARY_PREFIX ".gpublur-"

typedef struct gb_temporary {
    char path[GB_PATH_MAX]; /* "" while there is no such file */
    struct gb_temporary *next;
} gb_temporary;

/* Makes a file at `path`, or is false and sets errno; EEXIST asks for another name. */
typedef bool gb_claim(const char *path, void *argument);

/* Claims a free name in `folder`, which is "" or ends with a slash. Sets errno on failure. */
bool gb_temporary_take(gb_temporary *temporary, const char *folder, gb_claim *claim, void *argument);

/* Sets errno on failure, and the file then keeps its temporary name. Unless it `replaces`, a file at `path`
 * is EEXIST, however late it came. */
bool gb_temporary_rename(gb_temporary *temporary, const char *path, bool replaces);

/* Does nothing if there is no such file. */
void gb_temporary_remove(gb_temporary *temporary);

/* The signal still ends the program as it would have, so that a crash looks like one. */
void gb_guard_against_signals(void);

#endif
