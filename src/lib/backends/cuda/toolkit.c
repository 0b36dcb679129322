#include "lib/backends/cuda/toolkit.h"

#include <stdio.h>

#include "base/numbers.h"

typedef struct search {
    const char *const *files;
    gb_library_test *test;
    void *argument;
} search;

static void *open_in(const char *root, const char *folder, const search *wanted) {
    for (const char *const *file = wanted->files; *file; file++) {
        char path[2 * GB_PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s", root, folder, *file);
        void *library = gb_library_open(path);
        if (library && (!wanted->test || wanted->test(library, wanted->argument)))
            return library;
    }
    return NULL;
}

static void *open_under(const char *root, const search *wanted) {
    static const char *const folders[] = {GB_TOOLKIT_FOLDERS};
    void *library = NULL;
    for (size_t i = 0; !library && root[0] && i < GB_COUNT(folders); i++)
        library = open_in(root, folders[i], wanted);
    return library;
}

void *gb_toolkit_open(const char *const *files, gb_library_test *test, void *argument) {
    static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"};
    const search wanted = {files, test, argument};
    char root[GB_PATH_MAX];
    void *library = open_in("", "", &wanted);
    for (size_t i = 0; !library && i < GB_COUNT(variables); i++)
        library = gb_path_in_variable(variables[i], root) ? open_under(root, &wanted) : NULL;
    return library ? library : open_under(GB_TOOLKIT_ROOT, &wanted);
}
