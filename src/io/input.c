#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"

bool gb_input_open(gb_input *input, const char *path, gb_error *error) {
    input->error = error;
    input->position = input->end = 0;
    input->descriptor = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    return input->descriptor >= 0 ||
           gb_fail(error, GPUBLUR_ERROR_INVALID, "cannot open: %s", strerror(errno));
}

void gb_input_close(gb_input *input) {
    if (input->descriptor > STDIN_FILENO)
        close(input->descriptor);
}

/* 0 at the end of the file, and on failure. */
static size_t read_some(gb_input *input, unsigned char *bytes, size_t most) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(input->descriptor, bytes, most));
    if (count >= 0)
        return (size_t)count;
    gb_error_set(input->error, GPUBLUR_ERROR_INVALID, "cannot read: %s", strerror(errno));
    return 0;
}

size_t gb_input_peek(gb_input *input, size_t wanted) {
    if (input->end - input->position < wanted) {
        memmove(input->buffer, gb_input_next(input), input->end - input->position);
        input->end -= input->position;
        input->position = 0;
        for (size_t count = 1; count > 0 && input->end < wanted; input->end += count)
            count = read_some(input, input->buffer + input->end, GB_INPUT_BUFFER - input->end);
    }
    return input->end - input->position;
}

bool gb_input_read(gb_input *input, void *bytes, size_t count) {
    for (unsigned char *next = bytes; count > 0;) {
        size_t got;
        if (input->position == input->end && count >= GB_INPUT_BUFFER) {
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
