/* Open files and pipes, by descriptor. Bytes pass as they are. Whatever fails sets errno. */
#ifndef GB_OS_FILE_H
#define GB_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    GB_STANDARD_INPUT,
    GB_STANDARD_OUTPUT,
    GB_STANDARD_ERROR
};

/* These give -1 on failure. The second and third are for writing. */
int gb_open_for_reading(const char *path);
int gb_create_new_file(const char *path);
int gb_open_device(const char *path);
int gb_duplicate(int descriptor);

bool gb_close(int descriptor);

/* As fopen, with "rb" or "wb". */
FILE *gb_open_stream(const char *path, bool for_writing);

/* Of a regular file. */
int64_t gb_file_position(int descriptor);

/* These give 0 at the end, and -1 on failure. They wait even where the descriptor is non-blocking. Those that
 * take an offset leave the position alone. */
ptrdiff_t gb_read_some(int descriptor, void *bytes, size_t most);
ptrdiff_t gb_read_some_at(int descriptor, int64_t offset, void *bytes, size_t most);

bool gb_write_all(int descriptor, const void *bytes, size_t count);
bool gb_write_all_at(int descriptor, int64_t offset, const void *bytes, size_t count);

/* Returns when what was written would outlast a loss of power. */
bool gb_sync(int descriptor);

/* Writes a small file for its owner alone, so that no other process sees a part of it. */
bool gb_write_private_file(const char *path, const void *bytes, size_t count);

/* As strerror. */
const char *gb_reason(int error_number);

#endif
