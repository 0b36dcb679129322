/* A file that appears whole or not at all. It is written without a name where the file system can do
 * that, else under a temporary one, and renamed at the end. Pipes and devices are written directly. */
#ifndef GB_OS_OUTPUT_H
#define GB_OS_OUTPUT_H

#include <stddef.h>

#include "base/error.h"
#include "os/temporary.h"

typedef struct gb_output {
    int descriptor;
    int destination; /* the pipe or device, while `descriptor` is a file that waits for it; else -1 */
    gb_error *error;
    bool direct;
    bool replaces_input;
    bool keeps_existing; /* the caller's wish: a file that has the name at the commit stays, and ours is
                            dropped */
    bool was_dropped;
    bool reader_left;       /* the failure was a closed pipe */
    char path[GB_PATH_MAX]; /* with symbolic links followed */
    gb_temporary temporary;
} gb_output;

/* "-" is standard output. `input_descriptor` is the file being read. Failures go to `error`. Whatever
 * the result, end with gb_output_close. */
bool gb_output_open(gb_output *output, const char *path, int input_descriptor, gb_error *error);
bool gb_output_write(gb_output *output, const void *bytes, size_t count);

/* Allows gb_output_patch, if called before the first write. What is bound for a pipe then waits in a
 * temporary file until the commit. */
bool gb_output_make_seekable(gb_output *output);
bool gb_output_patch(gb_output *output, uint64_t offset, const void *bytes, size_t count);

/* Puts the finished file in place. */
bool gb_output_commit(gb_output *output);

/* Leaves no trace of a file that was not committed. Safe on an output that is all zeros. */
void gb_output_close(gb_output *output);

#endif
