/* Text, or any bytes, put together piece by piece. A lack of memory is told once, at the end. */
#ifndef GB_BASE_PRINTER_H
#define GB_BASE_PRINTER_H

#include "base/buffer.h"

/* It begins with only its error set. */
typedef struct gb_printer {
    gb_error *error;
    gb_buffer text;
    size_t size;
} gb_printer;

GB_PRINTF(2, 3) void gb_print(gb_printer *out, const char *format, ...);
void gb_print_bytes(gb_printer *out, const void *bytes, size_t size);

/* Gives its text, with a 0 after the end, to an empty buffer. Free that even if this is false. */
bool gb_printer_finish(gb_printer *out, gb_buffer *text);

#endif
