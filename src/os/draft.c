#include "os/draft.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "os/file.h"
#include "os/process.h"

enum {
    NAME_ATTEMPTS = 1000
};

bool gb_claim_draft_name(char path[GB_PATH_MAX], const char *sibling, gb_claim *claim, void *argument) {
    static atomic_uint names_tried;
    errno = EEXIST;
    for (int attempt = 0; errno == EEXIST && attempt < NAME_ATTEMPTS; attempt++) {
        errno = ENAMETOOLONG;
        if (snprintf(path, GB_PATH_MAX, "%.*s" GB_DRAFT_PREFIX "%d-%u.tmp", gb_folder_length(sibling),
                     sibling, gb_process_id(), names_tried++) < GB_PATH_MAX &&
            claim(path, argument))
            return true;
    }
    path[0] = '\0';
    return false;
}

bool gb_claim_by_creating(const char *path, void *descriptor) {
    *(int *)descriptor = gb_create_new_file(path);
    return *(int *)descriptor >= 0;
}

static bool are_one_name(const char *stem, const char *ending, const char *other_ending) {
    char path[GB_PATH_MAX + 8], other[GB_PATH_MAX + 8];
    snprintf(path, sizeof path, "%s%s", stem, ending);
    snprintf(other, sizeof other, "%s%s", stem, other_ending);
    const int descriptor = gb_create_new_file(path);
    if (descriptor < 0)
        return false;
    gb_close(descriptor);
    const bool is_found = gb_look_at(other).kind != GB_ABSENT;
    gb_remove_file(path);
    return is_found;
}

bool gb_folder_ignores_spelling(const char *sibling) {
    char stem[GB_PATH_MAX];
    int descriptor;
    if (!gb_claim_draft_name(stem, sibling, gb_claim_by_creating, &descriptor))
        return false;
    gb_close(descriptor);
    const bool ignores = are_one_name(stem, "a", "A") || are_one_name(stem, "\xc3\xa9", "e\xcc\x81");
    gb_remove_file(stem);
    return ignores;
}
