#include "tool/io/unicode.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "os/path.h"

#if GB_HAVE_UTF8PROC
#include <utf8proc.h>
#endif

uint64_t gb_hash_name(const char *text, size_t size, bool ignores_case) {
    uint64_t hash = GB_EMPTY_HASH;
#if GB_HAVE_UTF8PROC
    int32_t codes[GB_PATH_MAX];
    const ptrdiff_t count = utf8proc_decompose((const uint8_t *)text, (ptrdiff_t)size, codes, GB_COUNT(codes),
                                               UTF8PROC_DECOMPOSE | (ignores_case ? UTF8PROC_CASEFOLD : 0));
    if (count >= 0 && count <= (ptrdiff_t)GB_COUNT(codes))
        return gb_hash(hash, codes, (size_t)count * sizeof *codes);
#endif
    for (const unsigned char *c = (const unsigned char *)text; size > 0; size--, c++)
        hash = gb_hash(hash, &(char){(char)(ignores_case ? tolower(*c) : *c)}, 1);
    return hash;
}
