/* A file that appears whole or not at all, by way of a draft. Pipes and devices are written directly. */
#ifndef GB_OS_OUTPUT_H
#define GB_OS_OUTPUT_H

#include <stddef.h>

#include "base/error.h"
#include "os/draft.h"

typedef struct gb_output {
    int descriptor;
    /* What is bound for a pipe or a device may have to wait until it is whole, in a file or in memory. */
    int scratch; /* -1 if there is none */
    gb_array memory;
    size_t position;
    bool waits_in_memory;
    gb_error *error;
    bool direct;
    bool replaces_input;
    bool keeps_existing; /* the caller's wish: a file that has the name at the commit stays, and ours is
                            dropped */
    bool was_dropped;
    bool reader_left;       /* the failure was a closed pipe */
    char path[GB_PATH_MAX]; /* with symbolic links followed */
    gb_draft draft;
} gb_output;

/* "-" is standard output. `input_descriptor` is the file being read. Failures go to `error`. Whatever
 * the result, end with gb_output_close. */
bool gb_output_open(gb_output *output, const char *path, int input_descriptor, gb_error *error);
bool gb_output_write(gb_output *output, const void *bytes, size_t count);

/* Allows gb_output_patch, if called before the first write. What is bound for a pipe then waits until the
 * commit. */
void gb_output_make_seekable(gb_output *output);
bool gb_output_patch(gb_output *output, uint64_t offset, const void *bytes, size_t count);

/* Puts the finished file in place. Close the input first: Windows cannot replace a file that is open. */
bool gb_output_commit(gb_output *output);

/* Leaves no trace of a file that was not committed. Safe on an output that is all zeros. */
void gb_output_close(gb_output *output);

#endif
