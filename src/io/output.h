/* A file that appears whole or not at all. It is written without a name where the file system can do
 * that, else under a temporary one, and renamed at the end. Pipes and devices are written directly. */
#ifndef GB_IO_OUTPUT_H
#define GB_IO_OUTPUT_H

#include <limits.h>
#include <stddef.h>

#include "base/error.h"

typedef struct gb_output {
    int descriptor;
    gb_error *error;
    bool direct;
    bool replaces_input;
    bool reader_left;         /* the failure was a closed pipe */
    char path[PATH_MAX];      /* with symbolic links followed */
    char temporary[PATH_MAX]; /* "" while the file has no name */
} gb_output;

/* "-" is standard output. `input_descriptor` is the file being read. Failures go to `error`. Whatever
 * the result, end with gb_output_close. */
bool gb_output_open(gb_output *output, const char *path, int input_descriptor, gb_error *error);
bool gb_output_write(gb_output *output, const void *bytes, size_t count);

/* Puts the finished file in place. */
bool gb_output_commit(gb_output *output);

/* Leaves no trace of a file that was not committed. */
void gb_output_close(gb_output *output);

/* Makes the signals that end a program remove the temporary file first. */
void gb_output_guard_against_signals(void);

#endif
