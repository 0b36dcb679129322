/* Open files and pipes, by descriptor. Whatever fails sets errno. */
#ifndef GB_OS_FILE_H
#define GB_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GB_STANDARD_INPUT,
    GB_STANDARD_OUTPUT,
    GB_STANDARD_ERROR
};

/* -1 on failure. */
int gb_open_for_reading(const char *path);
void gb_close(int descriptor);

/* A copy of some bytes that has a path until it is closed, for a library that takes nothing else. -1 on
 * failure. */
enum {
    GB_MEMORY_PATH_BYTES = 32
};
int gb_open_in_memory(const void *bytes, size_t count, char path[GB_MEMORY_PATH_BYTES]);

/* Of a regular file. */
int64_t gb_file_position(int descriptor);

/* These give 0 at the end, and -1 on failure. They wait even where the descriptor is non-blocking. */
ptrdiff_t gb_read_some(int descriptor, void *bytes, size_t most);
ptrdiff_t gb_read_some_at(int descriptor, int64_t offset, void *bytes, size_t most);

bool gb_write_all(int descriptor, const void *bytes, size_t count);

/* A hint, for a descriptor that may be a pipe and is to carry much. */
void gb_widen_pipe(int descriptor);

/* Writes a small file that only its owner can read, so that no other process sees a part of it. */
bool gb_write_private_file(const char *path, const void *bytes, size_t count);

#endif
