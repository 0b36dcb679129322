/* What text needs of the system: encodings. */
#ifndef GB_OS_TEXT_H
#define GB_OS_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the character that the UTF-8 text begins with, and its code; 0 if that is no character. */
size_t gb_decode_utf8(const char *text, size_t size, uint32_t *code);

/* From "CP1252" or "UTF-8". `size` is the room in `utf8`, and becomes what was used. False if it had
 * to stop early. */
bool gb_convert_to_utf8(const char *encoding, const void *text, size_t text_size, char *utf8, size_t *size);

/* As strncmp, with no difference between ASCII's capital and small letters. */
int gb_compare_ignoring_case(const char *a, const char *b, size_t most);

static inline bool gb_same_ignoring_case(const char *a, const char *b) {
    return gb_compare_ignoring_case(a, b, SIZE_MAX) == 0;
}

#endif
