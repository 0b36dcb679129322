/* A file is named by its key, and holds the code, and then a hash of the key and that code. */
#include "lib/backends/gpu/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "os/file.h"
#include "os/system.h"

enum {
    LONGEST_NAME = 64,
    LARGEST_FILE = 256 << 20
};

bool gb_cache_folder(char folder[GB_PATH_MAX]) {
    char base[GB_PATH_MAX];
    /* The specification says to ignore one that is relative. */
    const bool is_chosen = gb_path_in_variable("XDG_CACHE_HOME", base) && gb_is_absolute(base);
    return (is_chosen || gb_path_in_variable(GB_CACHE_VARIABLE, base)) &&
           snprintf(folder, GB_PATH_MAX, "%s%s/gpublur", base, is_chosen ? "" : GB_CACHE_FOLDER) <
               GB_PATH_MAX - LONGEST_NAME;
}

static bool find_path(char path[GB_PATH_MAX + LONGEST_NAME], uint64_t key, const char *extension) {
    char folder[GB_PATH_MAX];
    return gb_cache_folder(folder) &&
           snprintf(path, GB_PATH_MAX + LONGEST_NAME, "%s/%016" PRIx64 ".%s", folder, key, extension) > 0;
}

bool gb_cache_load(uint64_t key, const char *extension, gb_buffer *code) {
    char path[GB_PATH_MAX + LONGEST_NAME];
    if (!find_path(path, key, extension))
        return false;
    const gb_file_info about = gb_look_at(path);
    uint64_t check = 0;
    const bool plausible =
        about.kind == GB_REGULAR_FILE && about.size > (int64_t)sizeof check && about.size < LARGEST_FILE;
    FILE *file = plausible ? gb_open_stream(path, false) : NULL;
    if (!file)
        return false;
    const bool whole = gb_buffer_reserve(code, (size_t)about.size - sizeof check, &(gb_error){0}) &&
                       fread(code->data, code->size, 1, file) == 1 &&
                       fread(&check, sizeof check, 1, file) == 1 &&
                       check == gb_hash(key, code->data, code->size);
    fclose(file);
    if (!whole)
        gb_buffer_free(code);
    return whole;
}

void gb_cache_store(uint64_t key, const char *extension, const gb_buffer *code) {
    char path[GB_PATH_MAX + LONGEST_NAME];
    const uint64_t check = gb_hash(key, code->data, code->size);
    gb_buffer whole = {0};
    if (!find_path(path, key, extension) ||
        !gb_buffer_reserve(&whole, code->size + sizeof check, &(gb_error){0}))
        return;
    memcpy(whole.data, code->data, code->size);
    memcpy(whole.data + code->size, &check, sizeof check);
    gb_create_folders_for(path, true);
    gb_write_private_file(path, whole.data, whole.size);
    gb_buffer_free(&whole);
}
