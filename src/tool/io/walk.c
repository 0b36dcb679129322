#include "tool/io/walk.h"

#include <stdio.h>

typedef struct walk {
    gb_walk_visitor *visit;
    void *argument;
    char path[2 * GB_PATH_MAX]; /* one that is too long to look at is still visited, to be refused */
} walk;

typedef struct open_folder {
    uint64_t identity;
    const struct open_folder *parent;
} open_folder;

static bool is_being_walked(const open_folder *folder, uint64_t identity) {
    while (folder && folder->identity != identity)
        folder = folder->parent;
    return folder != NULL;
}

static bool walk_folder(walk *w, const open_folder *folder);

static bool walk_entry(walk *w, const open_folder *parent) {
    const gb_file_info info = gb_look_at(w->path);
    if (info.kind == GB_FOLDER && is_being_walked(parent, info.identity))
        return true;
    const gb_walk_step step = w->visit(w->argument, w->path, info);
    return info.kind == GB_FOLDER && step == GB_GO_ON ? walk_folder(w, &(open_folder){info.identity, parent})
                                                      : step != GB_STOP;
}

/* The names are read first, so that only one folder is open, however deep the tree is. */
static bool walk_folder(walk *w, const open_folder *folder) {
    gb_array list = {0};
    bool goes_on = true;
    if (!gb_list_folder(w->path, &list))
        goes_on = errno != ENOMEM && w->visit(w->argument, w->path, (gb_file_info){0}) != GB_STOP;
    const char *joint = gb_joint_after(w->path), *names = list.items;
    const size_t length = strlen(w->path);
    for (size_t at = 0; goes_on && at < list.count; at += strlen(names + at) + 1) {
        snprintf(w->path + length, sizeof w->path - length, "%s%s", joint, names + at);
        goes_on = walk_entry(w, folder);
    }
    free(list.items);
    return goes_on;
}

bool gb_walk(const char *root, gb_walk_visitor *visit, void *argument) {
    walk w = {visit, argument, ""};
    snprintf(w.path, sizeof w.path, "%s", root);
    return walk_folder(&w, &(open_folder){gb_look_at(root).identity, NULL});
}
