/* Checks that each file is accepted whole, and is refused when it is cut at any byte. Only a PNG that
 * has all its pixels may pass, with a warning, and then has the same ones.
 *
 * usage: cut_anywhere FILE... */
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "support/files.h"

typedef struct verdict {
    bool accepted, lacks_end_chunk;
    uint64_t hash; /* of the output */
} verdict;

static verdict judge(const unsigned char *bytes, size_t size) {
    gb_file_job job = gb_default_file_job();
    job.format = gb_format_named("pam");
    job.threads = 1;
    const test_file input = file_of(bytes, size), output = new_file();
    const gb_file_result result = run_job(job, &input, &output);
    unsigned char written[1 << 16];

    const verdict found = {!result.error.status, strstr(result.warning, "no IEND"),
                           gb_hash(GB_EMPTY_HASH, written, read_file(&output, written, sizeof written))};
    drop_file(&input);
    drop_file(&output);
    return found;
}

static bool check(const char *path) {
    static unsigned char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    const uint64_t whole = judge(bytes, size).hash;
    for (size_t kept = 0; kept <= size; kept++) {
        const verdict found = judge(bytes, kept);
        if (found.accepted != (kept == size) && !(found.lacks_end_chunk && found.hash == whole)) {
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
