/* Finds a batch's inputs by what labels call them. Each kind of key is made when it is first asked for. */
#ifndef GB_TOOL_JOBS_BATCH_NAME_INDEX_H
#define GB_TOOL_JOBS_BATCH_NAME_INDEX_H

#include "base/array.h"
#include "tool/jobs/batch/list.h"

/* A path is the one below the output folder. An end is any number of whole names at the end of the full one.
 * Only the first kind of name tells normal forms apart. */
typedef enum gb_key_kind {
    GB_KEY_BYTES,
    GB_KEY_PATH,
    GB_KEY_PATH_END,
    GB_KEY_STEM,
    GB_KEY_STEM_END,
    GB_KEY_NUMBER, /* that the last name's stem spells */
    GB_KEY_IDENTITY,
    GB_KEY_KINDS
} gb_key_kind;

/* It begins as zeros, but for these two. */
typedef struct gb_name_index {
    const gb_list *list;
    gb_error *error; /* for a lack of memory */
    gb_array keys[GB_KEY_KINDS];
    bool has_keys[GB_KEY_KINDS];
} gb_name_index;

typedef struct gb_found {
    uint64_t identity; /* 0 if no input has the name */
    bool is_ambiguous;
} gb_found;

gb_found gb_find_input(gb_name_index *index, gb_key_kind kind, const char *name);
bool gb_is_input(gb_name_index *index, uint64_t identity);
void gb_name_index_free(gb_name_index *index);

#endif
