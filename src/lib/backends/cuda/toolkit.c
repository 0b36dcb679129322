#include "lib/backends/cuda/toolkit.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"

typedef struct search {
    const char *name;
    gb_library_test *test;
    void *argument;
} search;

static void *open_in(const char *root, const char *folder, const search *wanted) {
    static const char *const versions[] = {".13", ".12", ".11.2", ".11", ""};
    void *library = NULL;
    for (size_t i = 0; !library && i < GB_COUNT(versions); i++) {
        char path[GB_PATH_MAX];
        snprintf(path, sizeof path, "%s%slib%s.so%s", root, folder, wanted->name, versions[i]);
        library = gb_library_open(path);
        if (library && wanted->test && !wanted->test(library, wanted->argument))
            library = NULL;
    }
    return library;
}

void *gb_toolkit_open(const char *name, gb_library_test *test, void *argument) {
    const search wanted = {name, test, argument};
    const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"),
                                 "/usr/local/cuda"};
    void *library = open_in("", "", &wanted);
    for (size_t i = 0; !library && i < 2 * GB_COUNT(roots); i++)
        if (roots[i / 2] && roots[i / 2][0])
            library = open_in(roots[i / 2], i % 2 ? "/lib/" : "/lib64/", &wanted);
    return library;
}
