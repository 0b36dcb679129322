/* A file is named by its key, and holds a cubin or PTX, and then a hash of the key and that code. */
#include "cuda/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "cuda/modules.h"

enum {
    LONGEST_NAME = 64,
    LARGEST_FILE = 256 << 20
};

bool gb_cache_folder(char folder[PATH_MAX]) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_base = base && base[0] == '/'; /* the specification says to ignore any other */
    return (has_base || (home && home[0])) &&
           snprintf(folder, PATH_MAX, "%s%s/gpublur", has_base ? base : home, has_base ? "" : "/.cache") <
               PATH_MAX - LONGEST_NAME;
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
    struct stat about;
    uint64_t check = 0;
    const bool plausible = stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
                           about.st_size > (off_t)sizeof check && about.st_size < LARGEST_FILE;
    FILE *file = plausible ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    const bool whole = gb_buffer_reserve(code, (size_t)about.st_size - sizeof check, &(gb_error){0}) &&
                       fread(code->data, code->size, 1, file) == 1 &&
                       fread(&check, sizeof check, 1, file) == 1 &&
                       check == gb_hash(key, code->data, code->size);
    fclose(file);
    if (!whole)
        gb_buffer_free(code);
    return whole;
}

static void make_folders_for(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

/* Under another name first, so that no other process sees a part of it. */
static void store(const char *path, uint64_t key, const gb_buffer *code) {
    char temporary[PATH_MAX + 2 * LONGEST_NAME];
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    make_folders_for(temporary);
    const int file = mkstemp(temporary);
    if (file < 0)
        return;
    const uint64_t check = gb_hash(key, code->data, code->size);
    const bool written = write(file, code->data, code->size) == (ssize_t)code->size &&
                         write(file, &check, sizeof check) == sizeof check;
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        unlink(temporary);
}

bool gb_cached_code(const gb_nvrtc *nvrtc, const char *text, bool is_self_contained, gb_buffer *code,
                    gb_error *error) {
    const uint64_t key = key_of(nvrtc, text);
    char folder[PATH_MAX] = "", path[PATH_MAX + LONGEST_NAME];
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
