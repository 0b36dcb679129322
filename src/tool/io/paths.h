#ifndef GB_TOOL_IO_PATHS_H
#define GB_TOOL_IO_PATHS_H

#include "base/error.h"
#include "os/path.h"

/* What follows the last dot of the last name, or NULL. A leading dot is none. */
const char *gb_extension_of(const char *path);

/* Of the path without that extension and its dot. */
size_t gb_stem_length(const char *path);

/* Of a folder's path, without the slashes that end it. */
size_t gb_length_without_slashes(const char *path);

/* Makes whichever of the folders are missing that lead to the file at `path`. */
bool gb_make_folders_for(const char *path, gb_error *error);

/* The same, and `path` is a folder too. */
bool gb_make_folder(const char *path, uint64_t *identity, gb_error *error);

#endif
