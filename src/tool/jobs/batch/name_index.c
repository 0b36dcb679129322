#include "tool/jobs/batch/name_index.h"

#include <stdio.h>

#include "base/hash.h"
#include "tool/formats/table.h"
#include "tool/io/paths.h"
#include "tool/io/unicode.h"

typedef struct key {
    uint64_t hash, identity;
} key;

/* 0 for a number that is none. */
static uint64_t hash_of(gb_key_kind kind, const char *name, size_t size) {
    if (kind == GB_KEY_BYTES)
        return gb_hash(GB_EMPTY_HASH, name, size);
    if (kind != GB_KEY_NUMBER)
        return gb_hash_name(name, size, false);
    const size_t zeros = strspn(name, "0");
    return size > 0 && strspn(name, "0123456789") == size ? gb_hash(GB_EMPTY_HASH, name + zeros, size - zeros)
                                                          : 0;
}

static void add_key(gb_name_index *index, gb_key_kind kind, uint64_t hash, const gb_entry *entry) {
    if (hash)
        gb_array_append(&index->keys[kind], &(key){hash, entry->identity}, sizeof(key), 1, index->error);
}

static void add_name(gb_name_index *index, gb_key_kind kind, const char *name, const gb_entry *entry) {
    add_key(index, kind, hash_of(kind, name, kind >= GB_KEY_STEM ? gb_stem_length(name) : strlen(name)),
            entry);
}

static void add_ends_of(gb_name_index *index, gb_key_kind kind, const char *path, const gb_entry *entry) {
    for (const char *end = path; end; end = strchr(end, '/')) {
        end += strspn(end, "/");
        add_name(index, kind, end, entry);
    }
}

/* One image's folders are also spelled out, since they alone tell it from its namesakes among the labels. */
static void add_ends(gb_name_index *index, gb_key_kind kind, const gb_entry *entry) {
    add_ends_of(index, kind, entry->path, entry);
    char folder[GB_PATH_MAX + 1], real[GB_PATH_MAX], whole[2 * GB_PATH_MAX];
    if (index->list->count == 1 && gb_real_path(gb_folder_of(entry->path, folder), real) &&
        snprintf(whole, sizeof whole, "%s/%s", real, gb_last_name(entry->path)) > 0)
        add_ends_of(index, kind, whole, entry);
}

/* Labels and other files may lie beside an image, under its stem. */
static bool has_stem_of_image(const gb_entry *entry) {
    const char *extension = gb_extension_of(entry->path);
    return entry->was_named || !extension || gb_format_named(extension);
}

static void add_entry(gb_name_index *index, gb_key_kind kind, const gb_entry *entry) {
    if (kind == GB_KEY_IDENTITY)
        add_key(index, kind, entry->identity, entry);
    else if (kind >= GB_KEY_STEM && !has_stem_of_image(entry))
        return;
    else if (kind == GB_KEY_PATH_END || kind == GB_KEY_STEM_END)
        add_ends(index, kind, entry);
    else
        add_name(index, kind,
                 kind == GB_KEY_NUMBER ? gb_last_name(entry->path) : gb_entry_relative_path(entry), entry);
}

static gb_found find(gb_name_index *index, gb_key_kind kind, uint64_t hash) {
    const gb_array *keys = &index->keys[kind];
    if (!index->has_keys[kind]) {
        for (size_t i = 0; i < index->list->count; i++)
            if (index->list->entries[i]->identity)
                add_entry(index, kind, index->list->entries[i]);
        gb_array_sort(keys, sizeof(key));
        index->has_keys[kind] = true;
    }
    gb_found found = {0};
    const key *all = keys->items;
    for (size_t i = gb_array_search(keys, sizeof(key), hash);
         i < keys->count && all[i].hash == hash && !found.is_ambiguous; i++)
        found = (gb_found){all[i].identity, found.identity && found.identity != all[i].identity};
    return found;
}

gb_found gb_find_input(gb_name_index *index, gb_key_kind kind, const char *name) {
    return find(index, kind, hash_of(kind, name, strlen(name)));
}

bool gb_is_input(gb_name_index *index, uint64_t identity) {
    return identity && find(index, GB_KEY_IDENTITY, identity).identity;
}

void gb_name_index_free(gb_name_index *index) {
    for (int kind = 0; kind < GB_KEY_KINDS; kind++)
        free(index->keys[kind].items);
}
