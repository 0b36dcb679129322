#include "os/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const char *gb_last_name(const char *path) {
    path += gb_drive_length(path);
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* From the end, so that where the folder exists this is one call. */
static bool create_parent(char *path, bool is_private) {
    char *slash = strrchr(path, '/');
    if (!slash || slash <= path + gb_drive_length(path))
        return true;
    *slash = '\0';
    const bool made =
        gb_create_folder(path, is_private) ||
        (errno == ENOENT && create_parent(path, is_private) && gb_create_folder(path, is_private));
    *slash = '/';
    return made;
}

bool gb_create_folders_for(const char *path, bool is_private) {
    char copy[GB_PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return create_parent(copy, is_private);
}

bool gb_add_to_listing(gb_array *names, const char *name) {
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
           gb_array_append(names, name, 1, strlen(name) + 1, &(gb_error){0});
}
