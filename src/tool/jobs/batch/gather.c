#include "tool/jobs/batch/gather.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "os/file.h"
#include "os/wildcards.h"
#include "tool/io/paths.h"
#include "tool/io/walk.h"

/* What follows the drive, and any / and ./ at the start. */
static size_t start_of_parents(const char *path) {
    size_t start = gb_drive_length(path);
    while (path[start] == '/' || (path[start] == '.' && path[start + 1] == '/'))
        start++;
    return start;
}

static bool add_file(gb_gathering *gathering, const char *path, size_t relative, gb_file_info file,
                     bool named, gb_error *error) {
    if (strlen(path) >= GB_PATH_MAX)
        return gb_fail_file(error, "it leads to a path that is longer than the limit of %d bytes",
                            GB_PATH_MAX - 1);
    gb_entry *entry = gb_list_add(&gathering->list, path, error);
    if (!entry)
        return false;
    entry->identity = file.identity;
    entry->kilobytes = file.kind == GB_REGULAR_FILE
                           ? (uint32_t)gb_min_size(((size_t)file.size + 1023) / 1024, UINT32_MAX)
                           : 0;
    entry->relative = (uint16_t)(gathering->keeps_parents ? start_of_parents(path) : relative);
    entry->was_named = named;
    return true;
}

static size_t relative_start(const char *path, const char *root) {
    const size_t length = gb_length_without_slashes(root);
    return length + strspn(path + length, "/");
}

typedef struct walk {
    gb_gathering *gathering;
    const char *root;
    gb_error *error;
} walk;

static gb_walk_step visit(void *argument, const char *path, gb_file_info found) {
    const walk *w = argument;
    if (found.kind == GB_FOLDER)
        return found.identity == w->gathering->output_folder ? GB_SKIP_FOLDER : GB_GO_ON;
    w->gathering->special_files += found.kind == GB_SPECIAL_FILE;
    return found.kind == GB_SPECIAL_FILE ||
                   add_file(w->gathering, path, relative_start(path, w->root), found, false, w->error)
               ? GB_GO_ON
               : GB_STOP;
}

static bool add_folder(gb_gathering *gathering, const char *root, gb_error *error) {
    return gb_walk(root, visit, &(walk){gathering, root, error}) ||
           gb_fail_file(error, "cannot read the folder: %s", gb_reason(errno));
}

bool gb_gather_file(gb_gathering *gathering, const char *name, gb_error *error) {
    return add_file(gathering, name, (size_t)gb_folder_length(name), gb_look_at(name), true, error);
}

/* Such a path could lead out of the output folder, or to one output by two names. */
static bool is_roundabout(const char *path) {
    char closed[GB_PATH_MAX + 2];
    snprintf(closed, sizeof closed, "/%s/", path + start_of_parents(path));
    const char *twice = strstr(closed, "//");
    return strstr(closed, "/../") || strstr(closed + 1, "/./") || (twice && twice[strspn(twice, "/")]);
}

static bool add_match(void *argument, const char *name) {
    const walk *w = argument;
    if (gb_look_at(name).kind == GB_FOLDER)
        return add_folder(w->gathering, name, w->error);
    return gb_gather_file(w->gathering, name, w->error);
}

bool gb_gather(gb_gathering *gathering, const char *name, gb_error *error) {
    if (gathering->keeps_parents && is_roundabout(name))
        return gb_fail_file(error, "--parents needs a plain path, without .., /./ or //");
    return gb_expand_wildcards(name, add_match, &(walk){gathering, .error = error}) || gb_fail_memory(error);
}

static bool read_line(gb_input *list, bool nul_separated, char name[GB_PATH_MAX]) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t length = 0;
    for (int c; (c = gb_input_byte(list)) >= 0;) {
        const bool ends = nul_separated ? c == '\0' : c == '\n' || c == '\r';
        if (ends && length > 0)
            break;
        if (ends)
            continue;
        if (c == '\0')
            return gb_fail_file(list->error,
                                "the list holds a 0 byte; give -0, or if it is UTF-16, save it as UTF-8");
        if (length == GB_PATH_MAX - 1)
            return gb_fail_file(list->error, "a name in the list is longer than the limit of %d bytes",
                                GB_PATH_MAX - 1);
        name[length++] = (char)c;
        if (!nul_separated && length == sizeof byte_order_mark - 1 &&
            memcmp(name, byte_order_mark, length) == 0)
            length = 0;
    }
    name[length] = '\0';
    return length > 0 && !list->error->status;
}

/* Blanks that an editor has left around a name are dropped, unless there is a file that has them. */
static void trim(char *name) {
    const size_t first = strspn(name, " \t");
    size_t end = strlen(name);
    while (end > first && isblank((unsigned char)name[end - 1]))
        end--;
    if ((first == 0 && !name[end]) || gb_look_at(name).kind != GB_ABSENT)
        return;
    memmove(name, name + first, end - first);
    name[end - first] = '\0';
}

bool gb_read_name(gb_input *list, bool nul_separated, char name[GB_PATH_MAX]) {
    while (read_line(list, nul_separated, name)) {
        gb_tidy_path(name);
        if (!nul_separated)
            trim(name);
        if (name[0])
            return true;
    }
    return false;
}
