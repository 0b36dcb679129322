#include "os/output.h"

#include <errno.h>
#include <string.h>

#include "os/file.h"
#include "os/scratch.h"
#include "os/terminal.h"

static bool fail(gb_output *output, const char *action) {
    output->reader_left = errno == EPIPE;
    return gb_fail(output->error, GPUBLUR_ERROR_INVALID, "cannot %s: %s", action, gb_reason(errno));
}

static const char CREATING[] = "create a file in its folder";

static bool is_input(gb_file_info file, int input_descriptor) {
    return file.kind == GB_REGULAR_FILE && file.identity == gb_look_at_open_file(input_descriptor).identity;
}

static bool write_directly(gb_output *output, int descriptor, int input_descriptor) {
    output->direct = true;
    output->descriptor = descriptor;
    if (descriptor < 0)
        return fail(output, "write");
    if (gb_is_terminal(descriptor))
        return gb_fail_file(output->error, "is a terminal; name an output file, or redirect");
    return !is_input(gb_look_at_open_file(descriptor), input_descriptor) ||
           gb_fail_file(output->error, "is the input; to work in place, give its name as the output");
}

bool gb_output_open(gb_output *output, const char *path, int input_descriptor, gb_error *error) {
    *output = (gb_output){.descriptor = -1, .scratch = -1, .error = error};
    const bool standard = strcmp(path, "-") == 0;
    if (!standard && !gb_follow_links(path, output->path))
        return fail(output, "write");
    /* Opening such a path anew would lose the position in a file that the shell appends to. */
    const int named = standard ? GB_STANDARD_OUTPUT : gb_descriptor_named(output->path);
    if (named >= 0)
        return write_directly(output, gb_duplicate(named), input_descriptor);
    const gb_file_info old = gb_look_at(path);
    if (old.kind != GB_ABSENT && old.kind != GB_REGULAR_FILE)
        return write_directly(output, gb_open_device(path), input_descriptor);
    if (old.kind == GB_ABSENT ? errno != ENOENT : !gb_is_writable(output->path))
        return fail(output, "write");
    output->replaces_input = is_input(old, input_descriptor);
    output->descriptor = gb_draft_create(&output->draft, output->path);
    return output->descriptor >= 0 || fail(output, CREATING);
}

/* Memory is the last resort, for a container or a phone that has nowhere to write. */
void gb_output_make_seekable(gb_output *output) {
    if (!output->direct)
        return;
    output->scratch = gb_open_scratch_file();
    output->waits_in_memory = output->scratch < 0;
}

static bool put_in_memory(gb_output *output, size_t offset, const void *bytes, size_t count) {
    gb_array *held = &output->memory;
    const size_t before = held->count, added = offset + count > before ? offset + count - before : 0;
    char *end = gb_array_add(held, 1, added, output->error);
    if (!end)
        return false;
    memset(end, 0, added);
    if (count > 0)
        memcpy((char *)held->items + offset, bytes, count);
    return true;
}

static int descriptor_in_use(const gb_output *output) {
    return output->scratch >= 0 ? output->scratch : output->descriptor;
}

bool gb_output_write(gb_output *output, const void *bytes, size_t count) {
    if (!output->waits_in_memory)
        return gb_write_all(descriptor_in_use(output), bytes, count) || fail(output, "write");
    output->position += count;
    return put_in_memory(output, output->position - count, bytes, count);
}

bool gb_output_patch(gb_output *output, uint64_t offset, const void *bytes, size_t count) {
    if (output->waits_in_memory)
        return put_in_memory(output, offset, bytes, count);
    return gb_write_all_at(descriptor_in_use(output), (int64_t)offset, bytes, count) || fail(output, "write");
}

static bool pass_on_what_waits(const gb_output *output) {
    if (output->scratch < 0)
        return gb_write_all(output->descriptor, output->memory.items, output->memory.count);
    unsigned char bytes[1 << 16];
    for (int64_t offset = 0;;) {
        const ptrdiff_t count = gb_read_some_at(output->scratch, offset, bytes, sizeof bytes);
        if (count <= 0 || !gb_write_all(output->descriptor, bytes, (size_t)count))
            return count == 0;
        offset += count;
    }
}

bool gb_output_commit(gb_output *output) {
    /* Syncing costs more than the blur, so it is kept for when a crash could lose the only copy. */
    if (!pass_on_what_waits(output) || (output->replaces_input && !gb_sync(output->descriptor)))
        return fail(output, "write");
    const int descriptor = output->descriptor;
    output->descriptor = -1;
    if (output->direct)
        return gb_close(descriptor) || fail(output, "write");
    const gb_draft_fate fate =
        gb_draft_publish(&output->draft, descriptor, output->path, !output->keeps_existing);
    output->was_dropped = fate == GB_NOT_MOVED && output->keeps_existing && errno == EEXIST;
    static const char *const actions[] = {
        [GB_NOT_WRITTEN] = "write", [GB_NOT_NAMED] = CREATING, [GB_NOT_MOVED] = "put the new file in place"};
    return fate == GB_PUBLISHED || output->was_dropped || fail(output, actions[fate]);
}

void gb_output_close(gb_output *output) {
    if (!output->error)
        return;
    if (output->descriptor >= 0)
        gb_close(output->descriptor);
    if (output->scratch >= 0)
        gb_close(output->scratch);
    free(output->memory.items);
    gb_draft_discard(&output->draft);
}
