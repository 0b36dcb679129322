/* Names of files and folders, and what they lead to. Whatever fails sets errno. */
#ifndef GB_OS_PATH_H
#define GB_OS_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With its terminating 0. */
enum {
    GB_PATH_MAX = 4096
};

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

/* With every symbolic link followed. NULL on failure. */
char *gb_real_path(const char *path, char real[GB_PATH_MAX]);

/* What follows the last slash. */
const char *gb_last_name(const char *path);

/* Succeeds too if the name is taken, since other threads and processes may be making the same one. */
bool gb_create_folder(const char *path, bool is_private);

/* The same for whichever folders are missing that lead to the file at `path`. */
bool gb_create_folders_for(const char *path, bool is_private);

typedef enum gb_walk_step {
    GB_GO_ON,
    GB_SKIP_FOLDER,
    GB_STOP
} gb_walk_step;
typedef gb_walk_step gb_walk_visitor(void *argument, const char *path, gb_file_info info);

/* Visits everything below a folder, through symbolic links too but never in a circle. A folder that cannot be
 * read is visited once more, as GB_ABSENT. False on failure, and after GB_STOP. */
bool gb_walk(const char *root, gb_walk_visitor *visit, void *argument);

#endif
