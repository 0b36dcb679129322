/* A file is named by its key, and holds a cubin or PTX, and then a hash of the key and that code. */
#include "lib/backends/cuda/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "lib/backends/cuda/modules.h"
#include "os/file.h"

enum {
    LONGEST_NAME = 64,
    LARGEST_FILE = 256 << 20
};

bool gb_cache_folder(char folder[GB_PATH_MAX]) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_base = base && base[0] == '/'; /* the specification says to ignore any other */
    return (has_base || (home && home[0])) &&
           snprintf(folder, GB_PATH_MAX, "%s%s/gpublur", has_base ? base : home, has_base ? "" : "/.cache") <
               GB_PATH_MAX - LONGEST_NAME;
}

/* The release stands for the compiler's options. */
static uint64_t key_of(const gb_nvrtc *nvrtc, const char *text) {
    const int versions[] = {nvrtc->major, nvrtc->minor, nvrtc->target.capability};
    uint64_t key = gb_hash(gb_hash_text(GB_EMPTY_HASH, GPUBLUR_VERSION), versions, sizeof versions);
    for (int i = 0; i < gb_source_count; i++)
        key = gb_hash_text(key, gb_source_texts[i]);
    return gb_hash_text(key, text);
}

static bool load(const char *path, uint64_t key, gb_buffer *code) {
    const gb_file_info about = gb_look_at(path);
    uint64_t check = 0;
    const bool plausible =
        about.kind == GB_REGULAR_FILE && about.size > (int64_t)sizeof check && about.size < LARGEST_FILE;
    FILE *file = plausible ? fopen(path, "rbe") : NULL;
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

static void store(const char *path, uint64_t key, const gb_buffer *code) {
    const uint64_t check = gb_hash(key, code->data, code->size);
    gb_buffer whole = {0};
    if (!gb_buffer_reserve(&whole, code->size + sizeof check, &(gb_error){0}))
        return;
    memcpy(whole.data, code->data, code->size);
    memcpy(whole.data + code->size, &check, sizeof check);
    gb_create_folders_for(path, true);
    gb_write_private_file(path, whole.data, whole.size);
    gb_buffer_free(&whole);
}

bool gb_cached_code(const gb_nvrtc *nvrtc, const char *text, bool is_self_contained, gb_buffer *code,
                    gb_error *error) {
    const uint64_t key = key_of(nvrtc, text);
    char folder[GB_PATH_MAX] = "", path[GB_PATH_MAX + LONGEST_NAME];
    const bool has_cache = is_self_contained && gb_cache_folder(folder);
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".cubin", folder, key);
    if (has_cache && load(path, key, code))
        return true;
    gb_buffer log = {0};
    const bool compiled = gb_nvrtc_compile(nvrtc, text, code, &log, error);
    gb_buffer_free(&log);
    if (compiled && has_cache)
        store(path, key, code);
    return compiled;
}
