/* JSON through yajl, a piece at a time, so that a file may be far larger than memory. */
#ifndef GB_TOOL_LABELS_JSON_H
#define GB_TOOL_LABELS_JSON_H

#include "tool/labels/file.h"

typedef enum gb_json_kind {
    GB_JSON_ABSENT, /* or null */
    GB_JSON_SCALAR,
    GB_JSON_LIST,
    GB_JSON_OBJECT
} gb_json_kind;

/* Its members follow it in memory, each with all that it holds. */
typedef struct gb_json {
    gb_json_kind kind;
    uint32_t count; /* of its members */
    uint32_t size;  /* in values, with itself */
    union {
        size_t offset; /* while it is being read */
        const char *start;
    } key, text;
} gb_json;

/* Is given each of the wanted members of the root. A list comes as NULL, and then an item at a time. If the
 * root is a list, its key is "". The value lasts until the call returns, and the file's line is where it
 * begins. */
typedef bool gb_json_taker(void *state, const char *key, const gb_json *value);

/* The keys end with NULL. */
bool gb_json_read(gb_label_file *file, const char *const *keys, gb_json_taker *take, void *state);

/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator */
#define GB_FOR_EACH_MEMBER(member, value)                                                                    \
    for (const gb_json *member = (value) + 1; (member) < (value) + (value)->size; (member) += (member)->size)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Never NULL. */
const gb_json *gb_json_member(const gb_json *object, const char *key);

/* Of a string, or of a number as it is written. Else NULL. */
static inline const char *gb_json_text(const gb_json *value) {
    return value->kind == GB_JSON_SCALAR ? value->text.start : NULL;
}

static inline const char *gb_json_text_of(const gb_json *object, const char *key) {
    return gb_json_text(gb_json_member(object, key));
}

/* A list of just that many numbers. */
bool gb_json_numbers(gb_label_file *file, const gb_json *list, const char *what, double *numbers,
                     uint32_t count);

#endif
