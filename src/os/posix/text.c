#include "os/text.h"

#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <strings.h>
#include <wchar.h>

#include "os/system.h"

static locale_t utf8_locale;

static void load_locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, GB_UTF8_LOCALE, NULL);
}

size_t gb_decode_utf8(const char *text, size_t size, uint32_t *code) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_locale);
    locale_t previous = uselocale(utf8_locale);
    wchar_t decoded = 0;
    const size_t length = mbrtowc(&decoded, text, size, &(mbstate_t){0});
    uselocale(previous);
    *code = (uint32_t)decoded;
    return length > size || decoded > 0x10ffff ? 0 : length;
}

bool gb_convert_to_utf8(const char *encoding, const void *text, size_t text_size, char *utf8, size_t *size) {
    char *from = (char *)text, *to = utf8;
    iconv_t converter = iconv_open("UTF-8", encoding);
    const bool opened = (intptr_t)converter != -1,
               whole = opened && iconv(converter, &from, &text_size, &to, size) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    *size = (size_t)(to - utf8);
    return whole;
}

int gb_compare_ignoring_case(const char *a, const char *b, size_t most) {
    return strncasecmp(a, b, most);
}
