/* What src/os promises of files, on whichever system this runs on. It works in a folder below the current
 * one. */
#include <errno.h>
#include <string.h>

#include "os/file.h"
#include "os/output.h"
#include "os/scratch.h"
#include "support/testing.h"

#define FOLDER "files \xe5\x86\x99\xe7\x9c\x9f/"
#define PATH FOLDER "a"

static gb_error error;
static gb_output output;

static int clear(void **state) {
    gb_error_clear(&error);
    gb_remove_file(PATH);
    return !gb_create_folders_for(PATH, false);
}

static void put(const char *text) {
    assert_true(gb_write_private_file(PATH, text, strlen(text)));
}

static void assert_holds(const char *path, const char *text) {
    char content[16] = "";
    FILE *file = gb_open_stream(path, false);
    assert_non_null(file);
    assert_int_equal(fread(content, 1, sizeof content - 1, file), strlen(text));
    fclose(file);
    assert_string_equal(content, text);
}

static void assert_is_alone_with(const char *text) {
    gb_array names = {0};
    assert_true(gb_list_folder(FOLDER, &names));
    assert_int_equal(names.count, sizeof "a");
    free(names.items);
    assert_holds(PATH, text);
}

static void begin_output(const char *text) {
    assert_true(gb_output_open(&output, PATH, -1, &error));
    assert_true(gb_output_write(&output, text, strlen(text)));
}

static void an_output_appears_only_when_it_is_committed(void **state) {
    put("old");
    begin_output("new");
    gb_output_close(&output);
    assert_is_alone_with("old");
    begin_output("n\r\n\x1a\n");
    assert_holds(PATH, "old");
    assert_true(gb_output_commit(&output));
    gb_output_close(&output);
    assert_is_alone_with("n\r\n\x1a\n");
}

static void a_file_that_comes_late_can_be_kept(void **state) {
    begin_output("ours");
    output.keeps_existing = true;
    put("theirs");
    assert_true(gb_output_commit(&output));
    assert_true(output.was_dropped);
    gb_output_close(&output);
    assert_is_alone_with("theirs");
}

static void offsets_leave_the_position_alone(void **state) {
    const int64_t far = (int64_t)5 << 30;
    char byte = 0;
    const int file = gb_open_scratch_file();
    assert_true(gb_write_all(file, "abc", 3) && gb_write_all_at(file, 1, "B", 1));
    assert_int_equal(gb_read_some_at(file, 1, &byte, 1), 1);
    assert_int_equal(byte, 'B');
    assert_int_equal(gb_read_some_at(file, far, &byte, 1), 0);
    assert_int_equal(gb_file_position(file), 3);
    assert_int_equal(gb_look_at_open_file(file).size, 3);
    assert_true(gb_close(file));
}

static void lent_bytes_have_a_path_until_they_are_taken_back(void **state) {
    static gb_lent_file file, copy;
    assert_true(gb_lend_file(&file, "lent", 4));
    copy = file;
    assert_holds(copy.path, "lent");
    gb_take_back_file(&file);
    assert_int_equal(gb_look_at(copy.path).kind, GB_ABSENT);
}

static void a_file_has_one_identity(void **state) {
    put("four");
    const gb_file_info named = gb_look_at(FOLDER "../" PATH);
    const int file = gb_open_for_reading(PATH);
    assert_int_equal(named.kind, GB_REGULAR_FILE);
    assert_int_equal(named.size, 4);
    assert_true(named.identity == gb_look_at_open_file(file).identity);
    assert_true(named.identity != gb_look_at(FOLDER).identity);
    gb_close(file);
    assert_int_equal(gb_look_at(FOLDER "b").kind, GB_ABSENT);
    assert_int_equal(errno, ENOENT);
}

static void a_folder_tells_whether_it_ignores_case(void **state) {
    put("small");
    assert_int_equal(gb_folder_ignores_spelling(PATH), gb_look_at(FOLDER "A").kind == GB_REGULAR_FILE);
    assert_is_alone_with("small");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_output_appears_only_when_it_is_committed, clear),
        cmocka_unit_test_setup(a_file_that_comes_late_can_be_kept, clear),
        cmocka_unit_test(offsets_leave_the_position_alone),
        cmocka_unit_test(lent_bytes_have_a_path_until_they_are_taken_back),
        cmocka_unit_test_setup(a_file_has_one_identity, clear),
        cmocka_unit_test_setup(a_folder_tells_whether_it_ignores_case, clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
