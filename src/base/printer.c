#include "base/printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Where that many more bytes go, and a 0 after them. NULL when out of memory. */
static char *extend(gb_printer *out, size_t size) {
    if (out->size + size >= out->text.size &&
        !gb_buffer_grow(&out->text, 2 * (out->size + size) + 1, out->size, out->error))
        return NULL;
    out->size += size;
    out->text.data[out->size] = '\0';
    return (char *)out->text.data + out->size - size;
}

void gb_print(gb_printer *out, const char *format, ...) {
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    const int size = vsnprintf(NULL, 0, format, values);
    char *end = size >= 0 || gb_fail_memory(out->error) ? extend(out, (size_t)size) : NULL;
    if (end)
        vsnprintf(end, (size_t)size + 1, format, again);
    va_end(again);
    va_end(values);
}

void gb_print_bytes(gb_printer *out, const void *bytes, size_t size) {
    char *end = extend(out, size);
    if (end && size > 0)
        memcpy(end, bytes, size);
}

bool gb_printer_finish(gb_printer *out, gb_buffer *text) {
    *text = (gb_buffer){out->text.data, out->size};
    return !out->error->status;
}
