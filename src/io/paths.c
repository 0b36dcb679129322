#include "io/paths.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

const char *gb_extension_of(const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot + 1 : NULL;
}

/* Other threads and processes may be making the same ones. */
static bool make_one(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

static bool fail(gb_error *error) {
    return gb_fail_file(error, "cannot create the folder: %s", strerror(errno));
}

/* From the end, so that where the folder exists this is one call. */
static bool make_parent(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    *slash = '\0';
    const bool made = make_one(path) || (errno == ENOENT && make_parent(path) && make_one(path));
    *slash = '/';
    return made;
}

bool gb_make_folders_for(const char *path, gb_error *error) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return make_parent(copy) || fail(error);
}

bool gb_make_folder(const char *path, struct stat *folder, gb_error *error) {
    if (!gb_make_folders_for(path, error) || !make_one(path) || stat(path, folder) != 0)
        return fail(error);
    return S_ISDIR(folder->st_mode) || gb_fail_file(error, "is not a folder");
}
