#include "tool/formats/deflate.h"

#include "base/byte_order.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#if GB_HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#endif

enum {
    FASTEST_LEVEL = 1,
    RAW_WINDOW_BITS = -15,
    MEMORY_LEVEL = 8,
    DISCARD_BYTES = 1 << 18
};

size_t gb_deflate_bound(size_t size) {
    return size + size / 8 + 1024;
}

static size_t deflate_with_zlib(const gb_deflate_piece *piece) {
    z_stream stream = {.next_in = piece->in.data,
                       .avail_in = (uInt)piece->in.size,
                       .next_out = piece->out,
                       .avail_out = (uInt)gb_deflate_bound(piece->in.size)};
    const int strategy = piece->level == FASTEST_LEVEL ? Z_RLE : Z_DEFAULT_STRATEGY;
    if (deflateInit2(&stream, piece->level, Z_DEFLATED, RAW_WINDOW_BITS, MEMORY_LEVEL, strategy) != Z_OK)
        return 0;
    const int result = deflate(&stream, piece->last ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&stream);
    return result == (piece->last ? Z_STREAM_END : Z_OK) ? stream.total_out : 0;
}

#if GB_HAVE_ISAL

typedef struct isal_work {
    struct isal_zstream stream;
    _Alignas(GB_ALIGNMENT) uint8_t level_buffer[ISAL_DEF_LVL2_DEFAULT];
} isal_work;

uint32_t gb_crc32(uint32_t crc, gb_bytes bytes) {
    return crc32_gzip_refl(crc, bytes.data, bytes.size);
}

uint32_t gb_adler32(uint32_t adler, gb_bytes bytes) {
    return isal_adler32(adler, bytes.data, bytes.size);
}

bool gb_zlib_is_whole(gb_bytes stream) {
    unsigned char discarded[DISCARD_BYTES];
    struct inflate_state inflater;
    isal_inflate_init(&inflater);
    inflater.crc_flag = ISAL_ZLIB;
    inflater.next_in = (uint8_t *)stream.data;
    inflater.avail_in = (uint32_t)stream.size;
    do {
        inflater.next_out = discarded;
        inflater.avail_out = sizeof discarded;
        if (isal_inflate(&inflater) != ISAL_DECOMP_OK)
            return false;
    } while (inflater.avail_out == 0 && inflater.block_state != ISAL_BLOCK_FINISH);
    return inflater.block_state == ISAL_BLOCK_FINISH;
}

size_t gb_deflate_work_bytes(void) {
    return sizeof(isal_work);
}

size_t gb_deflate(const gb_deflate_piece *piece) {
    if (piece->level != FASTEST_LEVEL)
        return deflate_with_zlib(piece);
    isal_work *work = (isal_work *)piece->work;
    struct isal_zstream *stream = &work->stream;
    memset(work, 0, sizeof *work); /* ISA-L's output otherwise depends on what the memory held before */
    isal_deflate_stateless_init(stream);
    stream->level = 2;
    stream->level_buf = work->level_buffer;
    stream->level_buf_size = sizeof work->level_buffer;
    stream->next_in = (uint8_t *)piece->in.data;
    stream->avail_in = (uint32_t)piece->in.size;
    stream->next_out = piece->out;
    stream->avail_out = (uint32_t)gb_deflate_bound(piece->in.size);
    stream->end_of_stream = piece->last;
    stream->flush = piece->last ? NO_FLUSH : FULL_FLUSH;
    return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}

#else

uint32_t gb_crc32(uint32_t crc, gb_bytes bytes) {
    return bytes.size > 0 ? (uint32_t)crc32_z(crc, bytes.data, bytes.size) : crc;
}

uint32_t gb_adler32(uint32_t adler, gb_bytes bytes) {
    return (uint32_t)adler32_z(adler, bytes.data, bytes.size);
}

bool gb_zlib_is_whole(gb_bytes stream) {
    unsigned char discarded[DISCARD_BYTES];
    z_stream inflater = {.next_in = stream.data, .avail_in = (uInt)stream.size};
    int result = inflateInit(&inflater);
    while (result == Z_OK) {
        inflater.next_out = discarded;
        inflater.avail_out = sizeof discarded;
        result = inflate(&inflater, Z_NO_FLUSH);
    }
    inflateEnd(&inflater);
    return result == Z_STREAM_END;
}

size_t gb_deflate_work_bytes(void) {
    return 0;
}

size_t gb_deflate(const gb_deflate_piece *piece) {
    return deflate_with_zlib(piece);
}

#endif

size_t gb_zlib_bound(size_t size) {
    return GB_ZLIB_HEADER_BYTES + gb_deflate_bound(size) + sizeof(uint32_t);
}

size_t gb_zlib_compress(const gb_deflate_piece *piece) {
    gb_deflate_piece raw = *piece;
    raw.out = mempcpy(piece->out, GB_ZLIB_HEADER, GB_ZLIB_HEADER_BYTES);
    const size_t size = gb_deflate(&raw);
    gb_put_be32(raw.out + size, gb_adler32(1, piece->in));
    return size > 0 ? GB_ZLIB_HEADER_BYTES + size + sizeof(uint32_t) : 0;
}
