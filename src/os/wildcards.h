/* * and ? in the names of inputs. Where the shell expands them, what reaches us is always literal. */
#ifndef GB_OS_WILDCARDS_H
#define GB_OS_WILDCARDS_H

#include <stdbool.h>

bool gb_has_wildcards(const char *path);

typedef bool gb_match_visitor(void *argument, const char *path);

/* Visits each path that matches, or the pattern itself if none does. Hidden files match no wildcard. False
 * as soon as a visit is. */
bool gb_expand_wildcards(const char *pattern, gb_match_visitor *visit, void *argument);

#endif
