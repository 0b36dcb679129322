/* Names that look the same may be spelled with other code points, as macOS does with accents. */
#ifndef GB_TOOL_IO_UNICODE_H
#define GB_TOOL_IO_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The same for texts that differ only in their normal form, and if asked, in their letter case. Without
 * utf8proc, and for what is not UTF-8, that holds for ASCII alone. */
uint64_t gb_hash_name(const char *text, size_t size, bool ignores_case);

#endif
