/* The names of drafts, which a signal that ends the program removes first. */
#ifndef GB_OS_POSIX_DRAFT_NAMES_H
#define GB_OS_POSIX_DRAFT_NAMES_H

#include "os/draft.h"

bool gb_draft_take_name(gb_draft *draft, const char *sibling, gb_claim *claim, void *argument);

/* On failure the draft keeps its name. */
bool gb_draft_rename(gb_draft *draft, const char *path, bool replaces);

#endif
