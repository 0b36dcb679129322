#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"

_Static_assert(GB_PATH_MAX >= PATH_MAX, "realpath fills that much");

enum {
    MAX_LINKS = 40
};

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems write to it */
void gb_tidy_path(char *path) {
    (void)path;
}

size_t gb_drive_length(const char *path) {
    (void)path;
    return 0;
}

size_t gb_server_length(const char *path) {
    (void)path;
    return 0;
}

bool gb_path_in_variable(const char *name, char path[GB_PATH_MAX]) {
    const char *value = getenv(name);
    return value && value[0] && snprintf(path, GB_PATH_MAX, "%s", value) < GB_PATH_MAX;
}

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

bool gb_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

char *gb_real_path(const char *path, char real[GB_PATH_MAX]) {
    return realpath(path, real);
}

int gb_descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < GB_COUNT(folders); i++) {
        const size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0 && path[length] &&
            !path[length + strspn(path + length, "0123456789")])
            return (int)strtol(path + length, NULL, 10);
    }
    return -1;
}

/* Gives the path a new last name, or replaces all of it with one that is absolute. */
static bool lead_to(char path[GB_PATH_MAX], const char *name) {
    const int kept = gb_is_absolute(name) ? 0 : gb_folder_length(path);
    errno = ENAMETOOLONG;
    return snprintf(path + kept, (size_t)(GB_PATH_MAX - kept), "%s", name) < GB_PATH_MAX - kept;
}

bool gb_follow_links(const char *path, char target[GB_PATH_MAX]) {
    target[0] = '\0';
    if (!lead_to(target, path))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char next[GB_PATH_MAX] = {0};
        if (gb_descriptor_named(target) >= 0 || readlink(target, next, sizeof next - 1) < 0)
            return true;
        if (!lead_to(target, next))
            return false;
    }
    errno = ELOOP;
    return false;
}

bool gb_remove_file(const char *path) {
    return unlink(path) == 0;
}

bool gb_create_folder(const char *path, bool is_private) {
    return mkdir(path, is_private ? 0700 : 0777) == 0 || errno == EEXIST;
}

bool gb_list_folder(const char *path, gb_array *names) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));)
        if (!gb_add_to_listing(names, entry->d_name))
            break;
    const int failure = errno;
    closedir(folder);
    errno = failure;
    return !failure;
}
