#ifndef GB_BASE_TEXT_H
#define GB_BASE_TEXT_H

#include <stdio.h>
#include <string.h>

/* Appends an item, unless it is NULL or there already. */
static inline void gb_add_to_list(char *list, size_t size, const char *separator, const char *item) {
    const size_t used = strlen(list);
    if (item && !strstr(list, item) &&
        snprintf(list + used, size - used, "%s%s", used ? separator : "", item) < 0)
        list[used] = 0;
}

#endif
