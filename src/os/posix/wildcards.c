#include "os/wildcards.h"

bool gb_has_wildcards(const char *path) {
    (void)path;
    return false;
}

bool gb_expand_wildcards(const char *pattern, gb_match_visitor *visit, void *argument) {
    return visit(argument, pattern);
}
