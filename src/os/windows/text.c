#include "os/text.h"

#include <string.h>

#include "os/windows/win32.h"

enum {
    LONGEST_CHARACTER = 4
};

/* Converts the first character alone, and returns its length, or 0. Windows converts only whole texts. */
static size_t widen_first(UINT code_page, const char *text, size_t size, wchar_t wide[2], int *units) {
    for (size_t length = 1; length <= size && length <= LONGEST_CHARACTER; length++)
        if ((*units = MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, text, (int)length, wide, 2)))
            return length;
    return 0;
}

size_t gb_decode_utf8(const char *text, size_t size, uint32_t *code) {
    wchar_t wide[2] = {0};
    int units = 0;
    const size_t length = widen_first(CP_UTF8, text, size, wide, &units);
    *code = units == 2 ? 0x10000 + ((wide[0] & 0x3ffU) << 10 | (wide[1] & 0x3ffU)) : wide[0];
    return *code ? length : 0;
}

bool gb_convert_to_utf8(const char *encoding, const void *text, size_t text_size, char *utf8, size_t *size) {
    const UINT code_page = strcmp(encoding, "CP1252") == 0 ? 1252 : CP_UTF8;
    const size_t room = *size;
    size_t done = 0;
    for (*size = 0; done < text_size && *size < room;) {
        wchar_t wide[2];
        int units;
        const size_t length =
            widen_first(code_page, (const char *)text + done, text_size - done, wide, &units);
        const int made = length ? WideCharToMultiByte(CP_UTF8, 0, wide, units, utf8 + *size,
                                                      (int)(room - *size), NULL, NULL)
                                : 0;
        if (!made)
            break;
        done += length;
        *size += (size_t)made;
    }
    return done == text_size;
}

/* The runtime refuses a count above INT_MAX. */
int gb_compare_ignoring_case(const char *a, const char *b, size_t most) {
    return _strnicmp(a, b, most < INT_MAX ? most : INT_MAX);
}
