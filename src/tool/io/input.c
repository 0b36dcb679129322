#include "tool/io/input.h"

#include <errno.h>
#include <string.h>

#include "os/file.h"
#include "os/path.h"

enum {
    BUFFER_BYTES = 1 << 16
};

bool gb_input_open(gb_input *input, const char *path, gb_error *error) {
    *input = (gb_input){.error = error, .origin = -1, .size = -1};
    input->descriptor = strcmp(path, "-") == 0 ? GB_STANDARD_INPUT : gb_open_for_reading(path);
    const gb_file_info file =
        input->descriptor < 0 ? (gb_file_info){0} : gb_look_at_open_file(input->descriptor);
    if (file.kind == GB_ABSENT)
        return gb_fail(error, GPUBLUR_ERROR_INVALID, "cannot open: %s", gb_reason(errno));
    if (file.kind == GB_FOLDER)
        return gb_fail_file(error, "cannot read: %s; for the files in a folder, give -o DIR",
                            gb_reason(EISDIR));
    if (file.kind == GB_REGULAR_FILE) {
        input->origin = gb_file_position(input->descriptor);
        input->size = file.size - input->origin;
    }
    return gb_buffer_reserve(&input->buffer, BUFFER_BYTES, error);
}

gb_input gb_input_of_buffer(gb_buffer buffer, size_t size, gb_error *error) {
    return (gb_input){-1, error, buffer, .end = size, .fetched = size, .origin = -1, .size = -1};
}

void gb_input_close(gb_input *input) {
    if (input->descriptor > GB_STANDARD_INPUT)
        gb_close(input->descriptor);
    gb_buffer_free(&input->buffer);
}

/* 0 at the end of the file, and on failure. */
static size_t count_or_failure(gb_input *input, ptrdiff_t count) {
    if (count >= 0)
        return (size_t)count;
    input->unreadable = true;
    gb_error_set(input->error, GPUBLUR_ERROR_INVALID, "cannot read: %s", gb_reason(errno));
    return 0;
}

static size_t read_some(gb_input *input, unsigned char *bytes, size_t most) {
    if (input->descriptor < 0)
        return 0;
    const size_t count = count_or_failure(input, gb_read_some(input->descriptor, bytes, most));
    input->fetched += count;
    return count;
}

/* The buffer grows with what arrives, so that a header's claim alone allocates nothing. */
size_t gb_input_peek(gb_input *input, size_t wanted) {
    gb_buffer *buffer = &input->buffer;
    if (input->end - input->position < wanted && input->position > 0) {
        memmove(buffer->data, gb_input_next(input), input->end - input->position);
        input->end -= input->position;
        input->position = 0;
    }
    for (size_t count = 1; count > 0 && input->end - input->position < wanted; input->end += count) {
        if (input->end == buffer->size && !gb_buffer_grow(buffer, 2 * input->end, input->end, input->error))
            break;
        count = read_some(input, buffer->data + input->end, buffer->size - input->end);
    }
    return input->end - input->position;
}

bool gb_input_begins_with(gb_input *input, const char *pattern, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (gb_input_peek(input, i + 1) <= i ||
            (pattern[i] != '_' && (unsigned char)pattern[i] != gb_input_next(input)[i]))
            return false;
    return true;
}

bool gb_input_read(gb_input *input, void *bytes, size_t count) {
    for (unsigned char *next = bytes; count > 0;) {
        size_t got;
        if (input->position == input->end && count >= BUFFER_BYTES) {
            got = read_some(input, next, count);
        } else {
            got = gb_min_size(gb_input_peek(input, 1), count);
            memcpy(next, gb_input_next(input), got);
            input->position += got;
        }
        if (got == 0)
            return gb_input_fail_truncated(input);
        next += got;
        count -= got;
    }
    return true;
}

static size_t read_at(gb_input *input, uint64_t offset, unsigned char *bytes, size_t count) {
    size_t done = 0;
    for (size_t got = 1; got > 0 && done < count && offset < (uint64_t)input->size; done += got)
        got = count_or_failure(input,
                               gb_read_some_at(input->descriptor, input->origin + (int64_t)(offset + done),
                                               bytes + done, count - done));
    return done;
}

size_t gb_input_look_ahead(gb_input *input, uint64_t distance, void *bytes, size_t count) {
    size_t held = input->end - input->position;
    if (distance > INT64_MAX || count == 0)
        return 0;
    if (distance + count > held && !gb_input_is_pipe(input))
        return read_at(input, input->fetched - held + distance, bytes, count);
    held = gb_input_peek(input, distance + count);
    if (distance >= held)
        return 0;
    count = gb_min_size(count, held - distance);
    memcpy(bytes, gb_input_next(input) + distance, count);
    return count;
}
