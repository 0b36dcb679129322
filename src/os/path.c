#include "os/path.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert(GB_PATH_MAX >= PATH_MAX, "realpath fills that much");

static gb_file_info info_of(bool found, const struct stat *file) {
    if (!found)
        return (gb_file_info){0};
    return (gb_file_info){S_ISREG(file->st_mode)   ? GB_REGULAR_FILE
                          : S_ISDIR(file->st_mode) ? GB_FOLDER
                                                   : GB_SPECIAL_FILE,
                          (uint64_t)file->st_ino + ((uint64_t)file->st_dev + 1) * 0x9e3779b97f4a7c15,
                          file->st_size};
}

gb_file_info gb_look_at(const char *path) {
    struct stat file;
    return info_of(stat(path, &file) == 0, &file);
}

gb_file_info gb_look_at_name(const char *path) {
    struct stat file;
    return info_of(lstat(path, &file) == 0, &file);
}

gb_file_info gb_look_at_open_file(int descriptor) {
    struct stat file;
    return info_of(fstat(descriptor, &file) == 0, &file);
}

char *gb_real_path(const char *path, char real[GB_PATH_MAX]) {
    return realpath(path, real);
}

const char *gb_last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool gb_create_folder(const char *path, bool is_private) {
    return mkdir(path, is_private ? 0700 : 0777) == 0 || errno == EEXIST;
}

/* From the end, so that where the folder exists this is one call. */
static bool create_parent(char *path, bool is_private) {
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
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

/* fts also reports the root, each folder as it leaves it, and a link to a folder that is being walked. */
static gb_walk_step visit_entry(const FTSENT *found, gb_walk_visitor *visit, void *argument) {
    const int kind = found->fts_info;
    if (kind == FTS_DP || kind == FTS_DC || (kind == FTS_D && found->fts_level == 0))
        return GB_GO_ON;
    return visit(argument, found->fts_path,
                 info_of(kind == FTS_F || kind == FTS_D || kind == FTS_DEFAULT, found->fts_statp));
}

bool gb_walk(const char *root, gb_walk_visitor *visit, void *argument) {
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL, NULL);
    if (!walk)
        return false;
    gb_walk_step step = GB_GO_ON;
    for (FTSENT *found; step != GB_STOP && (errno = 0, found = fts_read(walk));)
        if ((step = visit_entry(found, visit, argument)) == GB_SKIP_FOLDER)
            fts_set(walk, found, FTS_SKIP);
    const int failure = errno;
    fts_close(walk);
    errno = failure;
    return step != GB_STOP && !failure;
}
