/* Names of files and folders, and what they lead to. On every system a path is UTF-8 where it is text at all,
 * and has slashes between its names. Whatever fails sets errno. */
#ifndef GB_OS_PATH_H
#define GB_OS_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/array.h"

/* With its terminating 0. */
enum {
    GB_PATH_MAX = 4096
};

/* For a path that comes from outside. On Windows, backslashes become slashes, and blanks at the end go, since
 * Windows would ignore them only until a name is appended. */
void gb_tidy_path(char *path);

/* Of the "C:" that a path may begin with, on a system that has drives. */
size_t gb_drive_length(const char *path);

/* Likewise of a "//server". */
size_t gb_server_length(const char *path);

static inline bool gb_is_absolute(const char *path) {
    return path[gb_drive_length(path)] == '/';
}

/* What follows the last slash, or the drive. */
const char *gb_last_name(const char *path);

/* How much comes before that. */
static inline int gb_folder_length(const char *path) {
    return (int)(gb_last_name(path) - path);
}

/* A path of the folder that holds `path`. It ends in a dot, so it is not empty even for a bare name. */
static inline const char *gb_folder_of(const char *path, char folder[GB_PATH_MAX + 1]) {
    snprintf(folder, GB_PATH_MAX + 1, "%.*s.", gb_folder_length(path), path);
    return folder;
}

/* What goes between a folder's path and a name in it. */
static inline const char *gb_joint_after(const char *folder) {
    return gb_last_name(folder)[0] ? "/" : "";
}

/* The path that an environment variable holds. False if it is not set, is empty or is too long. */
bool gb_path_in_variable(const char *name, char path[GB_PATH_MAX]);

typedef enum gb_file_kind {
    GB_ABSENT,
    GB_REGULAR_FILE,
    GB_FOLDER,
    GB_SPECIAL_FILE
} gb_file_kind;

/* All zeros for what cannot be looked at. */
typedef struct gb_file_info {
    gb_file_kind kind;
    uint64_t identity; /* different files have different ones, but for a chance of about one in 2^64 */
    int64_t size;
} gb_file_info;

/* The first follows symbolic links, and the second does not. */
gb_file_info gb_look_at(const char *path);
gb_file_info gb_look_at_name(const char *path);
gb_file_info gb_look_at_open_file(int descriptor);

bool gb_is_writable(const char *path);

/* With every symbolic link followed. NULL on failure. */
char *gb_real_path(const char *path, char real[GB_PATH_MAX]);

/* Where a file that is written to `path` belongs: past any symbolic links, even if nothing is there yet. */
bool gb_follow_links(const char *path, char target[GB_PATH_MAX]);

/* The descriptor of ours that a path such as /dev/fd/3 stands for, or -1. */
int gb_descriptor_named(const char *path);

bool gb_remove_file(const char *path);

/* Succeeds too if the name is taken, since other threads and processes may be making the same one. */
bool gb_create_folder(const char *path, bool is_private);

/* The same for whichever folders are missing that lead to the file at `path`. */
bool gb_create_folders_for(const char *path, bool is_private);

/* Appends the names in a folder to an array of char, each with its 0, and without "." and "..". */
bool gb_list_folder(const char *path, gb_array *names);
/* Does that for one name. */
bool gb_add_to_listing(gb_array *names, const char *name);

#endif
