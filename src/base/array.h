/* An array that grows at its end. It begins as zeros; free its items. */
#ifndef GB_BASE_ARRAY_H
#define GB_BASE_ARRAY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "os/libc.h"

typedef struct gb_array {
    void *items;
    size_t count, capacity;
} gb_array;

/* The first of `count` further items, which are not set. Earlier ones may move. NULL when out of memory. */
static inline void *gb_array_add(gb_array *array, size_t item_size, size_t count, gb_error *error) {
    if (!array->items || array->count + count > array->capacity) {
        const size_t capacity = 2 * array->capacity + count + 16;
        void *larger = reallocarray(array->items, capacity, item_size);
        if (!larger) {
            gb_fail_memory(error);
            return NULL;
        }
        array->items = larger;
        array->capacity = capacity;
    }
    array->count += count;
    return (char *)array->items + (array->count - count) * item_size;
}

static inline bool gb_array_append(gb_array *array, const void *items, size_t item_size, size_t count,
                                   gb_error *error) {
    void *end = gb_array_add(array, item_size, count, error);
    return end && memcpy(end, items, item_size * count);
}

static inline int gb_compare_keys(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline int gb_by_key(const void *a, const void *b) {
    return gb_compare_keys(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* These two are for items that begin with a uint64_t, their key. */
static inline void gb_array_sort(const gb_array *array, size_t item_size) {
    if (array->count > 1)
        qsort(array->items, array->count, item_size, gb_by_key);
}

/* The index of the first whose key is not below the given one. */
static inline size_t gb_array_search(const gb_array *array, size_t item_size, uint64_t key) {
    size_t low = 0, high = array->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (gb_by_key((const char *)array->items + middle * item_size, &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
