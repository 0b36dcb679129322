#include "tool/io/paths.h"

#include <string.h>

#include "os/file.h"

const char *gb_extension_of(const char *path) {
    const char *name = gb_last_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot + 1 : NULL;
}

static bool fail(gb_error *error) {
    return gb_fail_file(error, "cannot create the folder: %s", gb_reason(errno));
}

bool gb_make_folders_for(const char *path, gb_error *error) {
    return gb_create_folders_for(path, false) || fail(error);
}

bool gb_make_folder(const char *path, uint64_t *identity, gb_error *error) {
    if (!gb_create_folders_for(path, false) || !gb_create_folder(path, false))
        return fail(error);
    const gb_file_info folder = gb_look_at(path);
    *identity = folder.identity;
    return folder.kind == GB_FOLDER || gb_fail_file(error, "is not a folder");
}

size_t gb_stem_length(const char *path) {
    const char *extension = gb_extension_of(path);
    return extension ? (size_t)(extension - 1 - path) : strlen(path);
}

size_t gb_length_without_slashes(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] == '/')
        length--;
    return length;
}
