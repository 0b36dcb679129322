/* The directories of tags that TIFF files and EXIF data are made of. Any bytes at all may be given: what lies
 * beyond the end reads as 0. */
#ifndef GB_TOOL_METADATA_IFD_H
#define GB_TOOL_METADATA_IFD_H

#include "tool/metadata/picture.h"

typedef struct gb_ifd_file {
    /* False unless all the bytes are there. */
    bool (*read)(void *source, uint64_t offset, void *bytes, size_t count);
    void *source;
    bool big_endian, big_tiff;
} gb_ifd_file;

enum {
    GB_IFD_BYTE = 1,
    GB_IFD_TEXT,
    GB_IFD_SHORT,
    GB_IFD_LONG,
    GB_IFD_RATIONAL,
    GB_IFD_UNDEFINED = 7,
    GB_IFD_DOUBLE = 12, /* the last that EXIF has */
    GB_IFD_POINTER
};

typedef struct gb_ifd_entry {
    int tag, type;
    uint64_t count, size; /* of its values, and in bytes; both 0 if the type is unknown */
    uint64_t offset;      /* of its values */
} gb_ifd_entry;

/* A file whose source is `bytes`. */
gb_ifd_file gb_ifd_in_memory(gb_bytes *bytes);

/* Reads the header. Returns the first directory, or 0 if there is none. */
uint64_t gb_ifd_begin(gb_ifd_file *file);
uint64_t gb_ifd_next(const gb_ifd_file *file, uint64_t directory);

int gb_ifd_entry_count(const gb_ifd_file *file, uint64_t directory);
gb_ifd_entry gb_ifd_entry_at(const gb_ifd_file *file, uint64_t directory, int index);

/* All zeros if the tag is missing. */
gb_ifd_entry gb_ifd_find(const gb_ifd_file *file, uint64_t directory, int tag);

/* The first value of a tag, or 0 if it is missing or of another kind. */
uint64_t gb_ifd_integer(const gb_ifd_file *file, uint64_t directory, int tag);
/* The same for any value of an entry. */
uint64_t gb_ifd_integer_at(const gb_ifd_file *file, const gb_ifd_entry *entry, uint64_t index);
double gb_ifd_rational(const gb_ifd_file *file, uint64_t directory, int tag);

#endif
