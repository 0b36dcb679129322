#include "tool/formats/jpeg/gpu/scan.h"

#include <string.h>

#include "tool/formats/jpeg/errors.h"

size_t gb_jpeg_scan_room(const gb_jpeg_frame *frame, size_t file_bytes) {
    return file_bytes + (size_t)frame->intervals * GB_JPEG_CHUNK_BYTES + GB_JPEG_OVERRUN_BYTES;
}

/* Copies up to the next marker, and returns its code; 0 if there is none. */
static int copy_interval(unsigned char **to, const unsigned char **from, const unsigned char *end) {
    while (end - *from >= 2) {
        const unsigned char *mark = memchr(*from, 0xff, (size_t)(end - *from) - 1);
        if (!mark)
            break;
        const size_t count = (size_t)(mark - *from) + (mark[1] == 0);
        memcpy(*to, *from, count);
        *to += count;
        *from = mark + 2;
        if (mark[1] != 0)
            return mark[1];
    }
    return 0;
}

bool gb_jpeg_unstuff(gb_jpeg_scan *scan, const gb_jpeg_frame *frame, gb_bytes file) {
    const unsigned char *from = file.data;
    scan->chunks = 0;
    for (int i = 0; i < frame->intervals; i++) {
        unsigned char *const start = scan->data + (size_t)scan->chunks * GB_JPEG_CHUNK_BYTES, *to = start;
        const int expected = i + 1 == frame->intervals ? JPEG_EOI : JPEG_RST0 + i % 8;
        if (copy_interval(&to, &from, file.data + file.size) != expected || to == start)
            return false;
        scan->intervals[i] = (gb_jpeg_interval){scan->chunks, 8 * (int)(to - scan->data)};
        scan->chunks = gb_ceil_div((int)(to - scan->data), GB_JPEG_CHUNK_BYTES);
    }
    scan->file_bytes = (size_t)(from - file.data);
    return true;
}
