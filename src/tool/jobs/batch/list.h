/* The inputs of a batch: their names, packed end to end, and little else. */
#ifndef GB_TOOL_JOBS_BATCH_LIST_H
#define GB_TOOL_JOBS_BATCH_LIST_H

#include "base/error.h"
#include "os/path.h"

typedef struct gb_entry {
    uint64_t identity;  /* 0 if the file cannot be looked at */
    uint32_t kilobytes; /* of the file, rounded up; 0 if it has no size */
    uint16_t relative;  /* where the part of the path begins that goes under the output folder */
    bool was_named;     /* by the user, not found in a folder */
    char path[];
} gb_entry;

typedef struct gb_list {
    gb_entry **entries;
    size_t count, capacity;
    struct gb_list_block *blocks;
} gb_list;

static inline const char *gb_entry_relative_path(const gb_entry *entry) {
    return entry->path + entry->relative;
}

/* `path` is shorter than GB_PATH_MAX. NULL when out of memory. */
gb_entry *gb_list_add(gb_list *list, const char *path, gb_error *error);
/* The memory that it holds. */
size_t gb_list_bytes(const gb_list *list);
void gb_list_free(gb_list *list);

#endif
