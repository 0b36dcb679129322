#include "tool/formats/boxes.h"

#include "base/byte_order.h"
#include "os/libc.h"

enum {
    WORD = 4,
    HEAD = 2 * WORD, /* a size and a name */
    LONG_HEAD = 4 * WORD
};

bool gb_avif_is_next(gb_input *input) {
    enum {
        MOST_BYTES = 256
    };
    if (!gb_input_begins_with(input, "____ftyp", HEAD))
        return false;
    const size_t wanted = gb_min_size(gb_get_be32(gb_input_next(input)), MOST_BYTES),
                 size = gb_min_size(gb_input_peek(input, wanted), wanted);
    for (size_t at = HEAD; at + WORD <= size; at += WORD)
        if (memcmp(gb_input_next(input) + at, "avif", WORD) == 0 ||
            memcmp(gb_input_next(input) + at, "avis", WORD) == 0)
            return true;
    return false;
}

static gb_bytes after(gb_bytes bytes, uint64_t count) {
    count = gb_min_size(count, bytes.size);
    return (gb_bytes){bytes.data ? bytes.data + count : NULL, bytes.size - count};
}

/* With its head, as the first box claims it. A size of 1 says that a long one follows, and 0 is all that is
 * left. */
static uint64_t size_of_first(gb_bytes boxes, size_t *head) {
    *head = boxes.size >= HEAD && gb_get_be32(boxes.data) == 1 ? LONG_HEAD : HEAD;
    if (boxes.size < *head)
        return *head;
    const uint64_t size = *head == LONG_HEAD ? gb_get_be64(boxes.data + HEAD) : gb_get_be32(boxes.data);
    return size < *head ? boxes.size : size;
}

/* Phones append data that is no box, so only those count that bear on the picture. */
static bool is_cut(gb_bytes boxes) {
    static const char names[] = "ftyp meta mdat moov jxlc jxlp Exif xml  brob";
    for (size_t head; boxes.data && boxes.size >= HEAD; boxes = after(boxes, size_of_first(boxes, &head)))
        if (size_of_first(boxes, &head) > boxes.size)
            return memmem(names, sizeof names - 1, boxes.data + WORD, WORD) != NULL;
    return false;
}

gb_bytes gb_hold_boxes(gb_reader *reader) {
    const gb_bytes file = gb_reader_hold_file(reader);
    const bool is_usable =
        !is_cut(file) || gb_input_fail_truncated(reader->input) || gb_reader_tolerates(reader);
    return is_usable ? file : (gb_bytes){0};
}

gb_bytes gb_next_box(gb_bytes *boxes, const char *name) {
    for (size_t head; boxes->size >= HEAD;) {
        const gb_bytes box = {boxes->data, gb_min_size(size_of_first(*boxes, &head), boxes->size)};
        *boxes = after(*boxes, box.size);
        if (memcmp(box.data + WORD, name, WORD) == 0)
            return after(box, head);
    }
    return (gb_bytes){0};
}

/* The boxes within "meta" follow a version and flags. */
gb_bytes gb_find_box(gb_bytes boxes, const char *path) {
    for (;; path += WORD + 1) {
        const gb_bytes content = gb_next_box(&boxes, path);
        if (!path[WORD])
            return content;
        boxes = after(content, strncmp(path, "meta", WORD) == 0 ? WORD : 0);
    }
}

bool gb_read_boxed_exif(gb_reader *reader, gb_bytes content) {
    return content.size < WORD ||
           gb_exif_read(&reader->picture, after(content, (uint64_t)WORD + gb_get_be32(content.data)),
                        reader->input->error);
}
