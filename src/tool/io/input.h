/* A buffered file or pipe that can be looked into before it is consumed. */
#ifndef GB_TOOL_IO_INPUT_H
#define GB_TOOL_IO_INPUT_H

#include "base/buffer.h"

typedef struct gb_input {
    int descriptor; /* -1 if the buffer is all there is */
    gb_error *error;
    gb_buffer buffer;
    size_t position, end; /* the buffered bytes that are not yet consumed */
    uint64_t fetched;     /* bytes that have come from the descriptor */
    int64_t origin, size; /* of a regular file: where reading began, and what lay ahead. Else -1 */
    bool cut_short,
        damaged; /* that is the failure; the second is any fault of the content's that --salvage goes past */
    bool unreadable; /* the system has failed a read, which says nothing of the content */
} gb_input;

/* "-" is standard input. This and later failures go to `error`. Close the input even if this fails. */
bool gb_input_open(gb_input *input, const char *path, gb_error *error);
void gb_input_close(gb_input *input);

/* An input of the first `size` bytes of a buffer, which closing it frees. */
gb_input gb_input_of_buffer(gb_buffer buffer, size_t size, gb_error *error);

/* Buffers at least `wanted` bytes if the file has them, and says how many are buffered. */
size_t gb_input_peek(gb_input *input, size_t wanted);

static inline unsigned char *gb_input_next(gb_input *input) {
    return input->buffer.data + input->position;
}

/* The next byte, or -1 at the end. */
static inline int gb_input_byte(gb_input *input) {
    return input->position < input->end || gb_input_peek(input, 1) ? input->buffer.data[input->position++]
                                                                   : -1;
}

/* The byte that gb_input_byte has just given, or -1 if that was the end. */
static inline int gb_input_previous(const gb_input *input) {
    return input->position > 0 ? input->buffer.data[input->position - 1] : -1;
}

/* In the pattern, _ is any byte. Asks for no more bytes than it needs, since a pipe may hold a tiny frame and
 * then wait for its result. */
bool gb_input_begins_with(gb_input *input, const char *pattern, size_t size);

/* Fails unless all the bytes are there. */
bool gb_input_read(gb_input *input, void *bytes, size_t count);

static inline bool gb_input_is_pipe(const gb_input *input) {
    return input->size < 0;
}

/* How many bytes have been consumed. */
static inline uint64_t gb_input_consumed(const gb_input *input) {
    return input->fetched - (input->end - input->position);
}

/* Copies bytes that lie `distance` ahead, and says how many there were. It consumes nothing, so of a pipe
 * everything up to there is held in memory. */
size_t gb_input_look_ahead(gb_input *input, uint64_t distance, void *bytes, size_t count);

/* Reports that the file ends too early, unless a failed read has already said why. */
static inline bool gb_input_fail_truncated(gb_input *input) {
    input->cut_short |= !input->error->status;
    input->damaged |= input->cut_short;
    return gb_fail(input->error, GPUBLUR_ERROR_INVALID, "the file is cut short; copy or download it again");
}

/* A file's size, or as much of a pipe as is buffered. */
static inline uint64_t gb_input_known_size(gb_input *input) {
    return gb_input_is_pipe(input) ? gb_input_peek(input, 0) : (uint64_t)input->size;
}

#endif
