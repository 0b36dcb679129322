#include "tool/jobs/batch/list.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "os/libc.h"

enum {
    BLOCK_WORDS = 1 << 15
};

typedef struct gb_list_block {
    struct gb_list_block *previous;
    size_t used;
    uint64_t words[BLOCK_WORDS];
} block;

static bool make_room(gb_list *list, size_t words) {
    if (list->count == list->capacity) {
        gb_entry **larger = reallocarray(list->entries, 2 * list->capacity + 64, sizeof(gb_entry *));
        if (!larger)
            return false;
        list->entries = larger;
        list->capacity = 2 * list->capacity + 64;
    }
    if (list->blocks && list->blocks->used + words <= BLOCK_WORDS)
        return true;
    block *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return false;
    fresh->previous = list->blocks;
    list->blocks = fresh;
    return true;
}

gb_entry *gb_list_add(gb_list *list, const char *path, gb_error *error) {
    const size_t size = strlen(path) + 1,
                 words = (offsetof(gb_entry, path) + size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (!make_room(list, words)) {
        gb_fail_memory(error);
        return NULL;
    }
    gb_entry *entry = (gb_entry *)(list->blocks->words + list->blocks->used);
    list->blocks->used += words;
    memcpy(entry->path, path, size);
    return list->entries[list->count++] = entry;
}

size_t gb_list_bytes(const gb_list *list) {
    size_t bytes = list->capacity * sizeof(gb_entry *);
    for (const block *b = list->blocks; b; b = b->previous)
        bytes += b->used * sizeof(uint64_t);
    return bytes;
}

void gb_list_free(gb_list *list) {
    for (block *previous; list->blocks; list->blocks = previous) {
        previous = list->blocks->previous;
        free(list->blocks);
    }
    free(list->entries);
}
