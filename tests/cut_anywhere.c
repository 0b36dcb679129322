/* Checks that each file is accepted whole, and is refused when it is cut at any byte.
 *
 * usage: cut_anywhere FILE... */
#include <stdlib.h>

#include "support/files.h"

static bool accepts(const unsigned char *bytes, size_t size) {
    gb_file_job job = gb_default_file_job();
    job.format = gb_format_named("pam");
    job.threads = 1;
    const memory_file input = file_of(bytes, size), output = new_file();
    const bool accepted = !run_job(job, &input, &output).error.status;
    fclose(input.stream);
    fclose(output.stream);
    return accepted;
}

static bool check(const char *path) {
    static unsigned char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t kept = 0; kept <= size; kept++) {
        if (accepts(bytes, kept) != (kept == size)) {
            fprintf(stderr, "%s: wrongly judged with %zu of %zu bytes\n", path, kept, size);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    bool right = argc > 1;
    for (int i = 1; i < argc; i++)
        right &= check(argv[i]);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
