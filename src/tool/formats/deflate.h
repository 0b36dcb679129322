/* Deflate and its checksums, from ISA-L where the build has it, else from zlib. */
#ifndef GB_TOOL_FORMATS_DEFLATE_H
#define GB_TOOL_FORMATS_DEFLATE_H

#include "base/buffer.h"
#include "tool/metadata/picture.h"

#define GB_ZLIB_HEADER "\x78\x01"
enum {
    GB_ZLIB_HEADER_BYTES = 2
};

/* Start from 0 and from 1. */
uint32_t gb_crc32(uint32_t crc, gb_bytes bytes);
uint32_t gb_adler32(uint32_t adler, gb_bytes bytes);

/* Whether a zlib stream inflates to its end, and to its checksum. */
bool gb_zlib_is_whole(gb_bytes stream);

/* One piece of a raw deflate stream. It refers to nothing before it and ends on a byte, so pieces made
 * on different threads can be joined. */
typedef struct gb_deflate_piece {
    gb_bytes in;
    bool last;
    int level;           /* 0 to 9 */
    unsigned char *work; /* gb_deflate_work_bytes() */
    unsigned char *out;  /* gb_deflate_bound() */
} gb_deflate_piece;

size_t gb_deflate_work_bytes(void);
size_t gb_deflate_bound(size_t size);

/* The size of the output; 0 when out of memory. */
size_t gb_deflate(const gb_deflate_piece *piece);

/* The same for a piece that is all of a zlib stream, with its header and checksum. */
size_t gb_zlib_bound(size_t size);
size_t gb_zlib_compress(const gb_deflate_piece *piece);

#endif
