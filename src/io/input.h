/* A buffered file or pipe that can be looked into before it is consumed. */
#ifndef GB_IO_INPUT_H
#define GB_IO_INPUT_H

#include <stddef.h>

#include "base/error.h"

enum {
    GB_INPUT_BUFFER = 1 << 16
};

typedef struct gb_input {
    int descriptor;
    gb_error *error;
    size_t position, end; /* the buffered bytes that are not yet consumed */
    unsigned char buffer[GB_INPUT_BUFFER];
} gb_input;

/* "-" is standard input. This and later failures go to `error`. */
bool gb_input_open(gb_input *input, const char *path, gb_error *error);
void gb_input_close(gb_input *input);

/* Buffers at least `wanted` bytes if the file has them, and says how many are buffered. */
size_t gb_input_peek(gb_input *input, size_t wanted);

static inline unsigned char *gb_input_next(gb_input *input) {
    return input->buffer + input->position;
}

/* The next byte, or -1 at the end. */
static inline int gb_input_byte(gb_input *input) {
    return input->position < input->end || gb_input_peek(input, 1) ? input->buffer[input->position++] : -1;
}

/* The byte that gb_input_byte has just given, or -1 if that was the end. */
static inline int gb_input_previous(const gb_input *input) {
    return input->position > 0 ? input->buffer[input->position - 1] : -1;
}

/* Fails unless all the bytes are there. */
bool gb_input_read(gb_input *input, void *bytes, size_t count);

/* Reports that the file ends too early, unless a failed read has already said why. */
static inline bool gb_input_fail_truncated(gb_input *input) {
    return gb_fail(input->error, GPUBLUR_ERROR_INVALID, "the file is cut short; copy or download it again");
}

#endif
