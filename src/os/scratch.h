/* Files that only this process uses. Whatever fails sets errno. */
#ifndef GB_OS_SCRATCH_H
#define GB_OS_SCRATCH_H

#include "os/path.h"

/* For reading and writing, in the folder for temporary files. It is gone once it is closed. -1 on failure. */
int gb_open_scratch_file(void);

/* A copy of some bytes that has a path for a while, for a library that takes nothing else. */
typedef struct gb_lent_file {
    int descriptor;
    char path[GB_PATH_MAX];
} gb_lent_file;

bool gb_lend_file(gb_lent_file *file, const void *bytes, size_t count);

/* Safe on one that is all zeros, and after a failure. */
void gb_take_back_file(gb_lent_file *file);

#endif
