#include "tool/jobs/batch/naming.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "tool/formats/deflate.h"
#include "tool/formats/reader.h"
#include "tool/formats/video/video.h"
#include "tool/io/paths.h"
#include "tool/io/unicode.h"

/* An output's path under the folder: the start of the input's, and perhaps a new extension. */
typedef struct output_name {
    const char *stem, *extension;
    size_t stem_length;
} output_name;

static output_name name_of(const gb_naming *naming, const gb_entry *entry) {
    const char *path = gb_entry_relative_path(entry), *extension = gb_extension_of(path);
    if (!naming->format || (extension && gb_format_named(extension) == naming->format))
        return (output_name){path, NULL, strlen(path)};
    /* What follows the dot in scan.001 is part of the name. */
    const bool replaced = extension && gb_format_named(extension);
    return (output_name){path, naming->extension, replaced ? (size_t)(extension - 1 - path) : strlen(path)};
}

static unsigned char character_at(const output_name *name, size_t index) {
    if (index < name->stem_length)
        return (unsigned char)name->stem[index];
    if (!name->extension)
        return '\0';
    return index == name->stem_length ? '.' : (unsigned char)name->extension[index - name->stem_length - 1];
}

static int compare_outputs(const gb_naming *naming, const gb_entry *a, const gb_entry *b) {
    const output_name first = name_of(naming, a), second = name_of(naming, b);
    size_t i = 0;
    while (character_at(&first, i) && character_at(&first, i) == character_at(&second, i))
        i++;
    return character_at(&first, i) - character_at(&second, i);
}

static int compare_identities(const void *a, const void *b) {
    return gb_compare_keys((*(gb_entry *const *)a)->identity, (*(gb_entry *const *)b)->identity);
}

/* qsort passes no argument on. */
static _Thread_local const gb_naming *sorted_for;

static int compare_entries(const void *a, const void *b) {
    const gb_entry *first = *(gb_entry *const *)a, *second = *(gb_entry *const *)b;
    const int by_output = compare_outputs(sorted_for, first, second);
    if (by_output || first->identity || second->identity)
        return by_output ? by_output : compare_identities(a, b);
    return strcmp(first->path, second->path);
}

typedef struct namesake {
    uint64_t spelling;
    const gb_entry *entry;
} namesake;

/* The same for outputs that differ only in case, or in how their accents are encoded. */
static uint64_t spelling_of(const gb_naming *naming, const gb_entry *entry) {
    char path[GB_PATH_MAX];
    const output_name name = name_of(naming, entry);
    size_t length = 0;
    while (length < sizeof path && (path[length] = (char)character_at(&name, length)))
        length++;
    return gb_hash_name(path, length, true);
}

static bool folder_ignores_spelling(const gb_naming *naming) {
    char inside[GB_PATH_MAX + 1];
    snprintf(inside, sizeof inside, "%s%s", naming->folder, gb_joint_after(naming->folder));
    return gb_folder_ignores_spelling(inside);
}

/* That is the rule on Windows and macOS, and on Linux for memory cards. It is tried only if it matters. */
static bool find_namesakes(gb_naming *naming, const gb_list *list, gb_error *error) {
    namesake *all = gb_array_add(&naming->namesakes, sizeof *all, list->count, error);
    if (!all)
        return false;
    for (size_t i = 0; i < list->count; i++)
        all[i] = (namesake){spelling_of(naming, list->entries[i]), list->entries[i]};
    gb_array_sort(&naming->namesakes, sizeof *all);
    bool matters = false;
    for (size_t i = 1; i < list->count && !matters; i++)
        matters = all[i - 1].spelling == all[i].spelling &&
                  compare_outputs(naming, all[i - 1].entry, all[i].entry) != 0;
    if (!matters || !folder_ignores_spelling(naming)) {
        free(all);
        naming->namesakes = (gb_array){0};
    }
    return true;
}

bool gb_naming_prepare(gb_naming *naming, gb_list *list, gb_error *error) {
    if (list->count == 0)
        return true;
    sorted_for = naming;
    qsort(list->entries, list->count, sizeof(gb_entry *), compare_entries);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (compare_entries(&list->entries[kept - 1], &list->entries[i]) != 0)
            list->entries[kept++] = list->entries[i];
    list->count = kept;
    if (!find_namesakes(naming, list, error))
        return false;

    naming->by_identity = calloc(kept, sizeof(gb_entry *));
    if (!naming->by_identity)
        return gb_fail_memory(error);
    for (size_t i = 0; i < kept; i++)
        if (list->entries[i]->identity)
            naming->by_identity[naming->identity_count++] = list->entries[i];
    qsort(naming->by_identity, naming->identity_count, sizeof(gb_entry *), compare_identities);
    return true;
}

void gb_naming_free(gb_naming *naming) {
    free(naming->by_identity);
    free(naming->namesakes.items);
}

bool gb_output_path(char path[GB_PATH_MAX], const gb_naming *naming, const gb_entry *entry, gb_error *error) {
    const output_name name = name_of(naming, entry);
    return snprintf(path, GB_PATH_MAX, "%s%s%.*s%s%s", naming->folder, gb_joint_after(naming->folder),
                    (int)name.stem_length, name.stem, name.extension ? "." : "",
                    name.extension ? name.extension : "") < GB_PATH_MAX ||
           gb_fail_file(error, "its output's path would be longer than the limit of %d bytes",
                        GB_PATH_MAX - 1);
}

/* What cannot be opened may be an image, and so may a folder's content. */
static bool may_hold_an_image(const char *path) {
    gb_error error = {0};
    gb_input input;
    const bool may =
        !gb_input_open(&input, path, &error) || gb_is_image(&input) || gb_y4m_is_next(&input) || error.status;
    gb_input_close(&input);
    return may;
}

/* macOS leaves a file of attributes beside each, with "._" before its name. A killed run may leave one of
 * ours. */
bool gb_entry_is_wanted(const gb_naming *naming, const gb_entry *entry) {
    const char *name = gb_last_name(entry->path), *extension = gb_extension_of(name);
    if (!entry->was_named &&
        (strncmp(name, "._", 2) == 0 || strncmp(name, GB_DRAFT_PREFIX, strlen(GB_DRAFT_PREFIX)) == 0))
        return false;
    return entry->was_named || naming->takes_bare_frames || (extension && gb_format_named(extension)) ||
           may_hold_an_image(entry->path);
}

static const gb_entry *find_rival(const gb_naming *naming, const gb_list *list, size_t index, int direction) {
    for (size_t i = index + (size_t)direction;
         i < list->count && compare_outputs(naming, list->entries[index], list->entries[i]) == 0;
         i += (size_t)direction)
        if (list->entries[i]->identity && gb_entry_is_wanted(naming, list->entries[i]))
            return list->entries[i];
    return NULL;
}

/* One file under two spellings of its name is no rival to itself, and is done once. */
static const gb_entry *find_namesake(const gb_naming *naming, const gb_entry *entry, bool *is_repeated) {
    const gb_array *namesakes = &naming->namesakes;
    const namesake *all = namesakes->items;
    if (!all)
        return NULL;
    const uint64_t spelling = spelling_of(naming, entry);
    bool is_earlier = true;
    for (size_t i = gb_array_search(namesakes, sizeof *all, spelling);
         i < namesakes->count && all[i].spelling == spelling; i++) {
        const gb_entry *other = all[i].entry;
        is_earlier &= other != entry;
        if (other->identity && other->identity != entry->identity && gb_entry_is_wanted(naming, other))
            return other;
        *is_repeated |= is_earlier && other->identity == entry->identity;
    }
    return NULL;
}

static gb_entry **find_input(const gb_naming *naming, uint64_t identity) {
    const gb_entry *const key = &(gb_entry){.identity = identity};
    return bsearch(&key, naming->by_identity, naming->identity_count, sizeof(gb_entry *), compare_identities);
}

/* Hard links share an identity, but writing one leaves the other as it was, so only symbolic links count. */
static bool lead_to_one_file(const char *a, const char *b) {
    char first[GB_PATH_MAX], second[GB_PATH_MAX];
    return gb_real_path(a, first) && gb_real_path(b, second) && strcmp(first, second) == 0;
}

static uint64_t folder_identity(const char *path) {
    char folder[GB_PATH_MAX + 1];
    return gb_look_at(gb_folder_of(path, folder)).identity;
}

/* For two paths of one file: whether they are one name, and not two hard links. Real paths would not tell,
 * since a folder can have several: through a second mount, or in another case on a memory card. */
static bool are_one_name(const char *a, const char *b) {
    const char *first = gb_last_name(a), *second = gb_last_name(b);
    return folder_identity(a) == folder_identity(b) &&
           gb_hash_name(first, strlen(first), true) == gb_hash_name(second, strlen(second), true);
}

/* Of the inputs whose outputs lead to one file, one stands for all. Another thread may have replaced that
 * file already, so this goes by the identities that the inputs had when they were listed. */
static bool has_earlier_alias(const gb_naming *naming, const gb_entry *entry, const char *path) {
    gb_entry **other = find_input(naming, entry->identity);
    while (other > naming->by_identity && other[-1]->identity == entry->identity)
        other--;
    for (char output[GB_PATH_MAX]; *other != entry; other++)
        if (gb_entry_is_wanted(naming, *other) && gb_output_path(output, naming, *other, &(gb_error){0}) &&
            lead_to_one_file(output, path))
            return true;
    return false;
}

static gb_landing landing_on_old_file(const gb_naming *naming, const gb_entry *entry, const char *path,
                                      uint64_t identity, gb_error *error) {
    if (has_earlier_alias(naming, entry, path))
        return GB_LANDS_TWICE;
    if (identity == entry->identity &&
        gb_look_at_name(path).identity == gb_look_at_name(entry->path).identity)
        return are_one_name(path, entry->path) ? GB_LANDS_ON_ITSELF : GB_LANDS_APART;
    if (!find_input(naming, identity))
        return GB_LANDS_APART;
    gb_error_set(error, GPUBLUR_ERROR_INVALID, "its output, %.200s, is %s; write to a folder of its own",
                 path, identity == entry->identity ? "linked to it" : "another of the inputs");
    return GB_LANDS_BADLY;
}

gb_landing gb_landing_of(const gb_naming *naming, const gb_list *list, size_t index, const char *path,
                         gb_error *error) {
    const gb_entry *entry = list->entries[index];
    if (!entry->identity) /* it will fail to open */
        return GB_LANDS_APART;
    const gb_entry *rival = find_rival(naming, list, index, -1);
    bool is_repeated = false;
    if (rival || (rival = find_rival(naming, list, index, 1)) ||
        (rival = find_namesake(naming, entry, &is_repeated))) {
        gb_error_set(error, GPUBLUR_ERROR_INVALID,
                     "it would land on the same output as %.150s (%.150s); rename one, or give --parents",
                     rival->path, path);
        return GB_LANDS_BADLY;
    }
    if (is_repeated)
        return GB_LANDS_TWICE;
    const gb_file_info old = gb_look_at(path);
    return old.kind != GB_ABSENT ? landing_on_old_file(naming, entry, path, old.identity, error)
                                 : GB_LANDS_APART;
}

uint32_t gb_shard_of(const gb_entry *entry, uint32_t shards) {
    const char *path = gb_entry_relative_path(entry);
    return gb_crc32(0, (gb_bytes){(const unsigned char *)path, strlen(path)}) % shards;
}
