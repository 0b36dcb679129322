/* A file that is being written beside its destination, and takes that name only once it is whole. If the
 * program is interrupted before then, it is removed. Any thread may use these. Whatever fails sets errno. */
#ifndef GB_OS_DRAFT_H
#define GB_OS_DRAFT_H

#include "os/path.h"

#define GB_DRAFT_PREFIX ".gpublur-"

typedef struct gb_draft {
    char path[GB_PATH_MAX]; /* "" while it has no name */
    struct gb_draft *next;  /* on POSIX, among those that a signal removes */
    bool is_marked;         /* on Windows, for deletion */
} gb_draft;

/* Returns its descriptor, or -1. It gets the permissions of the file that it is to replace. */
int gb_draft_create(gb_draft *draft, const char *destination);

typedef enum gb_draft_fate {
    GB_PUBLISHED,
    GB_NOT_WRITTEN,
    GB_NOT_NAMED,
    GB_NOT_MOVED
} gb_draft_fate;

/* Closes the descriptor. Unless it `replaces`, a file at the destination is EEXIST, however late it came. */
gb_draft_fate gb_draft_publish(gb_draft *draft, int descriptor, const char *destination, bool replaces);

/* Once the descriptor is closed. Does nothing if the draft was published. */
void gb_draft_discard(gb_draft *draft);

/* The signal still ends the program as it would have, so that a crash looks like one. */
void gb_guard_against_signals(void);

/* Makes a file at `path`, or is false; EEXIST asks for another name. */
typedef bool gb_claim(const char *path, void *argument);

/* Claims a free name in the folder of `sibling`. On failure `path` is "". */
bool gb_claim_draft_name(char path[GB_PATH_MAX], const char *sibling, gb_claim *claim, void *argument);

/* A gb_claim that creates an empty file, and gives its descriptor. */
bool gb_claim_by_creating(const char *path, void *descriptor);

/* Whether the folder of `sibling` takes "a" and "A" for one name, or both encodings of an accent, as even the
 * case-sensitive kind of APFS does. It makes files there to find out. */
bool gb_folder_ignores_spelling(const char *sibling);

#endif
