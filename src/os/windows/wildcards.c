/* FindFirstFile's own matching would also try each file's short name, so that *.jpg took a.jpg_original. */
#include "os/wildcards.h"

#include <stdio.h>
#include <string.h>

#include "os/windows/win32.h"

static const char *first_wildcard(const char *path) {
    return strpbrk(path + gb_drive_length(path), "*?");
}

bool gb_has_wildcards(const char *path) {
    return first_wildcard(path) != NULL;
}

/* At a mismatch, the latest * takes one more character. */
static bool matches(const wchar_t *pattern, const wchar_t *name) {
    for (const wchar_t *after_star = NULL, *taken = NULL; *name;) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            taken = name;
        } else if (*pattern == L'?' || CompareStringOrdinal(pattern, 1, name, 1, TRUE) == CSTR_EQUAL) {
            name += *pattern++ == L'?' && IS_HIGH_SURROGATE(*name) && name[1] ? 2 : 1;
        } else if (after_star) {
            pattern = after_star;
            name = ++taken;
        } else {
            return false;
        }
    }
    return !pattern[wcsspn(pattern, L"*")];
}

typedef struct search {
    wchar_t pattern[GB_PATH_MAX];
    bool wants_folders;
    gb_array names;
} search;

static bool keep_if_matching(void *argument, const WIN32_FIND_DATAW *entry) {
    search *s = argument;
    char name[GB_PATH_MAX];
    const DWORD attributes = entry->dwFileAttributes;
    if (attributes & FILE_ATTRIBUTE_HIDDEN ||
        (s->wants_folders && !(attributes & FILE_ATTRIBUTE_DIRECTORY)) ||
        !matches(s->pattern, entry->cFileName))
        return true;
    return gb_narrow_path(name, entry->cFileName) && gb_add_to_listing(&s->names, name);
}

typedef struct expansion {
    gb_match_visitor *visit;
    void *argument;
    bool has_visited;
} expansion;

static bool pass_on(expansion *e, const char *path) {
    e->has_visited = true;
    return e->visit(e->argument, path);
}

/* What cannot be looked at for another reason is passed on, so that it fails and is not left out unseen. */
static bool is_absent(void) {
    return errno == ENOENT || errno == ENOTDIR;
}

/* Replaces the first name that has a wildcard by each of its matches, and goes on with the rest. */
static bool expand(expansion *e, const char *pattern) {
    const char *wildcard = first_wildcard(pattern);
    if (!wildcard)
        return (gb_look_at(pattern).kind == GB_ABSENT && is_absent()) || pass_on(e, pattern);
    const char *rest = wildcard + strcspn(wildcard, "/");
    char path[2 * GB_PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)(rest - pattern), pattern);
    const int folder = gb_folder_length(path);
    search s = {.wants_folders = *rest};
    MultiByteToWideChar(CP_UTF8, 0, path + folder, -1, s.pattern, GB_PATH_MAX - 1);
    path[folder] = '\0';
    bool goes_on = gb_visit_folder(path, keep_if_matching, &s) || is_absent() || pass_on(e, pattern);
    const char *names = s.names.items;
    for (size_t at = 0; goes_on && at < s.names.count; at += strlen(names + at) + 1) {
        snprintf(path + folder, sizeof path - (size_t)folder, "%s%s", names + at, rest);
        goes_on = *rest ? expand(e, path) : pass_on(e, path);
    }
    free(s.names.items);
    return goes_on;
}

bool gb_expand_wildcards(const char *pattern, gb_match_visitor *visit, void *argument) {
    expansion e = {visit, argument, false};
    if (gb_has_wildcards(pattern) && strlen(pattern) < GB_PATH_MAX && !expand(&e, pattern))
        return false;
    return e.has_visited || visit(argument, pattern);
}
