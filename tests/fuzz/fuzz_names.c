/* Any bytes as a list of a batch's inputs. No two of those that remain may be the same. */
#include "fuzz.h"
#include "support/files.h"
#include "tool/jobs/batch/gather.h"
#include "tool/jobs/batch/naming.h"

static void read_list(gb_list *list, const uint8_t *data, size_t size) {
    const test_file file = file_of(data, size);
    gb_error error = {0};
    gb_input input;
    if (!gb_input_open(&input, file.path, &error))
        abort();
    for (char name[PATH_MAX]; gb_read_name(&input, size & 1, name);)
        if (!gb_list_add(list, name, &error))
            abort();
    gb_input_close(&input);
    drop_file(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gb_list list = {0};
    read_list(&list, data, size);
    gb_naming naming = {"out", size & 2 ? gb_format_named("jpeg") : NULL, .extension = "jpg"};
    if (!gb_naming_prepare(&naming, &list, &(gb_error){0}))
        abort();
    for (size_t i = 0; i < list.count; i++) {
        char path[PATH_MAX];
        gb_output_path(path, &naming, list.entries[i], &(gb_error){0});
        if (i > 0 && strcmp(list.entries[i - 1]->path, list.entries[i]->path) == 0)
            abort();
    }
    gb_naming_free(&naming);
    gb_list_free(&list);
    return 0;
}
