/* PNG's chunks from the image data on, with every checksum verified. */
#ifndef GB_TOOL_FORMATS_PNG_CHUNKS_H
#define GB_TOOL_FORMATS_PNG_CHUNKS_H

#include "tool/formats/reader.h"

#define GB_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

/* A chunk is its length, its name, the content, and a CRC of the name and the content. */
enum {
    GB_PNG_SIGNATURE_BYTES = 8,
    GB_PNG_FIELD = 4,
    GB_PNG_CHUNK_HEAD = 2 * GB_PNG_FIELD,
    GB_PNG_CHUNK_FRAME = 3 * GB_PNG_FIELD,
    GB_PNG_HEADER_BYTES = 13,
    GB_PNG_FRAME_CONTROL_BYTES = 26
};

/* Puts the length, name and CRC around content that lies GB_PNG_CHUNK_HEAD bytes into `chunk`. */
gb_bytes gb_png_frame_chunk(unsigned char *chunk, const char *name, size_t size);

typedef struct gb_png_chunk {
    gb_reader *reader;
    char name[5];
    uint32_t remaining, crc;
} gb_png_chunk;

/* For an input that stands at the chunk's content. `head` is its length and its name. */
gb_png_chunk gb_png_chunk_at(gb_reader *reader, const unsigned char head[8]);

/* As much of the chunk as is buffered; nothing on failure. It stays valid until the next read. */
gb_bytes gb_png_take_content(gb_png_chunk *chunk);

/* Passes the rest of it. */
bool gb_png_end_chunk(gb_png_chunk *chunk);

/* Once the one before has ended. */
bool gb_png_next_chunk(gb_png_chunk *chunk);

/* From the end of the chunk that completes the image data, to the end of the file. */
bool gb_png_read_trailer(gb_reader *reader, bool *saw_exif);

/* The faults of a file, and those that cannot have touched its pixels. */
bool gb_png_fail(gb_reader *reader, const char *what);
void gb_png_warn_of_checksum(gb_reader *reader, const char *chunk_name);
void gb_png_warn_of_surplus(gb_reader *reader);

#endif
