/* Encodings, which each system does with other functions. */
#include <string.h>

#include "os/libc.h"
#include "os/text.h"
#include "support/testing.h"

static void assert_decodes(const char *text, size_t length, uint32_t code) {
    uint32_t decoded;
    assert_int_equal(gb_decode_utf8(text, strlen(text), &decoded), length);
    if (length > 0)
        assert_int_equal(decoded, code);
}

static void the_first_character_is_decoded(void **state) {
    assert_decodes("ab", 1, 'a');
    assert_decodes("\xc3\xa9z", 2, 0xe9);
    assert_decodes("\xe5\x86\x99z", 3, 0x5199);
    assert_decodes("\xf0\x9f\x98\x80z", 4, 0x1f600);
}

static void stray_bytes_are_no_character(void **state) {
    static const char *const texts[] = {"\xff",     "\x80z",        "\xe5\x86",
                                        "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
    for (int i = 0; i < COUNT(texts); i++)
        assert_decodes(texts[i], 0, 0);
}

static void assert_converts(const char *encoding, const char *text, size_t room, bool whole,
                            const char *wanted) {
    char utf8[16] = "";
    assert_int_equal(gb_convert_to_utf8(encoding, text, strlen(text), utf8, &room), whole);
    assert_int_equal(room, strlen(wanted));
    assert_memory_equal(utf8, wanted, room);
}

static void text_is_converted_as_far_as_it_can_be(void **state) {
    assert_converts("CP1252", "\x80\xe9", 15, true, "\xe2\x82\xac\xc3\xa9");
    assert_converts("CP1252", "\x80\xe9", 4, false, "\xe2\x82\xac");
    assert_converts("UTF-8", "\xc3\xa9\xffz", 15, false, "\xc3\xa9");
}

static void case_is_ignored(void **state) {
    assert_true(gb_same_ignoring_case("JPeg", "jpEG"));
    assert_false(gb_same_ignoring_case("jpeg", "jpe"));
    assert_int_equal(gb_compare_ignoring_case("abX", "ABy", 2), 0);
}

static void glibcs_functions_are_everywhere(void **state) {
    static const char bytes[] = "a\0bab";
    assert_ptr_equal(memmem(bytes, 5, "ab", 2), bytes + 3);
    assert_null(memmem(bytes, 4, "ab", 2));
    char *copy = strndup("a,,bc", 4), *rest = copy;
    assert_string_equal(strsep(&rest, ","), "a");
    assert_string_equal(strsep(&rest, ","), "");
    assert_string_equal(strsep(&rest, ","), "b");
    assert_null(strsep(&rest, ","));
    free(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_character_is_decoded),
        cmocka_unit_test(stray_bytes_are_no_character),
        cmocka_unit_test(text_is_converted_as_far_as_it_can_be),
        cmocka_unit_test(case_is_ignored),
        cmocka_unit_test(glibcs_functions_are_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
