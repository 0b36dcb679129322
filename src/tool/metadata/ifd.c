#include "tool/metadata/ifd.h"

#include <string.h>

#include "base/numbers.h"

enum {
    CLASSIC_VERSION = 42,
    BIG_VERSION = 43,
    MAX_ENTRIES = 4096, /* as in libtiff: more means that this is no directory */
    BIG_LONG = 16,
    BIG_POINTER = 18
};

static bool read_memory(void *source, uint64_t offset, void *bytes, size_t count) {
    const gb_bytes *memory = source;
    if (offset >= memory->size || count > memory->size - offset)
        return false;
    memcpy(bytes, memory->data + offset, count);
    return true;
}

gb_ifd_file gb_ifd_in_memory(gb_bytes *bytes) {
    return (gb_ifd_file){.read = read_memory, .source = bytes};
}

static uint64_t decode(const gb_ifd_file *file, const unsigned char *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[file->big_endian ? i : size - 1 - i];
    return value;
}

static uint64_t number_at(const gb_ifd_file *file, uint64_t offset, size_t size) {
    unsigned char bytes[sizeof(uint64_t)];
    return file->read(file->source, offset, bytes, size) ? decode(file, bytes, size) : 0;
}

static size_t offset_bytes(const gb_ifd_file *file) {
    return file->big_tiff ? 8 : 4;
}

static size_t count_bytes(const gb_ifd_file *file) {
    return file->big_tiff ? 8 : 2;
}

/* An entry is a tag and a type of two bytes each, a count, and the values or their offset. */
static uint64_t entry_offset(const gb_ifd_file *file, uint64_t directory, int index) {
    return directory + count_bytes(file) + (uint64_t)index * (4 + 2 * offset_bytes(file));
}

uint64_t gb_ifd_begin(gb_ifd_file *file) {
    const uint64_t order = number_at(file, 0, 2);
    file->big_endian = order == 'M' * 0x101;
    const uint64_t version = number_at(file, 2, 2);
    file->big_tiff = version == BIG_VERSION;
    const bool known =
        (file->big_endian || order == 'I' * 0x101) && (file->big_tiff || version == CLASSIC_VERSION);
    return known ? number_at(file, offset_bytes(file), offset_bytes(file)) : 0;
}

int gb_ifd_entry_count(const gb_ifd_file *file, uint64_t directory) {
    const uint64_t count = directory ? number_at(file, directory, count_bytes(file)) : 0;
    return count <= MAX_ENTRIES ? (int)count : 0;
}

uint64_t gb_ifd_next(const gb_ifd_file *file, uint64_t directory) {
    return number_at(file, entry_offset(file, directory, gb_ifd_entry_count(file, directory)),
                     offset_bytes(file));
}

static size_t value_bytes(int type) {
    static const unsigned char sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < (int)GB_COUNT(sizes) ? sizes[type] : 0;
}

gb_ifd_entry gb_ifd_entry_at(const gb_ifd_file *file, uint64_t directory, int index) {
    const size_t wide = offset_bytes(file);
    const uint64_t at = entry_offset(file, directory, index);
    unsigned char bytes[4 + 2 * sizeof(uint64_t)];
    if (!file->read(file->source, at, bytes, 4 + 2 * wide))
        return (gb_ifd_entry){0};
    gb_ifd_entry entry = {.tag = (int)decode(file, bytes, 2), .type = (int)decode(file, bytes + 2, 2)};
    const uint64_t count = decode(file, bytes + 4, wide);
    entry.count = value_bytes(entry.type) > 0 && count <= UINT32_MAX ? count : 0;
    entry.size = entry.count * value_bytes(entry.type);
    entry.offset = entry.size <= wide ? at + 4 + wide : decode(file, bytes + 4 + wide, wide);
    return entry;
}

gb_ifd_entry gb_ifd_find(const gb_ifd_file *file, uint64_t directory, int tag) {
    for (int i = 0, count = gb_ifd_entry_count(file, directory); i < count; i++) {
        const gb_ifd_entry entry = gb_ifd_entry_at(file, directory, i);
        if (entry.tag == tag && entry.count > 0)
            return entry;
    }
    return (gb_ifd_entry){0};
}

uint64_t gb_ifd_integer(const gb_ifd_file *file, uint64_t directory, int tag) {
    const gb_ifd_entry entry = gb_ifd_find(file, directory, tag);
    return gb_ifd_integer_at(file, &entry, 0);
}

uint64_t gb_ifd_integer_at(const gb_ifd_file *file, const gb_ifd_entry *entry, uint64_t index) {
    const int type = entry->type;
    const bool whole = type == GB_IFD_BYTE || type == GB_IFD_SHORT || type == GB_IFD_LONG ||
                       type == GB_IFD_POINTER || type == BIG_LONG || type == BIG_POINTER;
    return whole && index < entry->count
               ? number_at(file, entry->offset + index * value_bytes(type), value_bytes(type))
               : 0;
}

double gb_ifd_rational(const gb_ifd_file *file, uint64_t directory, int tag) {
    const gb_ifd_entry entry = gb_ifd_find(file, directory, tag);
    const uint64_t denominator = entry.type == GB_IFD_RATIONAL ? number_at(file, entry.offset + 4, 4) : 0;
    return denominator ? (double)number_at(file, entry.offset, 4) / (double)denominator : 0;
}
