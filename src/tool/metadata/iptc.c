/* IPTC's Information Interchange Model: datasets, each with a record, a number and a length. */
#include <string.h>

#include "base/byte_order.h"
#include "tool/metadata/fields.h"

enum {
    TAG_MARK = 0x1c,
    HEAD_BYTES = 5,
    ENVELOPE = 1,
    APPLICATION = 2,
    CHARACTER_SET = 90,
    LONGEST_DATASET = 0x7fff
};

#define UTF8_ESCAPE "\x1b%G"
#define IPTC_RESOURCE "8BIM\4\4"

static void take_dataset(gb_fields *fields, int record, int number, gb_bytes text) {
    if (record == ENVELOPE && number == CHARACTER_SET)
        fields->iptc_is_utf8 =
            text.size == strlen(UTF8_ESCAPE) && memcmp(text.data, UTF8_ESCAPE, text.size) == 0;
    text.size = strnlen((const char *)text.data, text.size);
    for (const gb_field *field = gb_field_table; record == APPLICATION && field->dataset; field++)
        if (field->dataset == number)
            gb_fields_add(fields, (gb_field_value){field, .is_iptc = true, .text = text});
}

/* A dataset with an extended length is a preview or the like, and those come last. */
static void take_datasets(gb_fields *fields, gb_bytes data) {
    for (size_t at = 0, size; at + HEAD_BYTES <= data.size && data.data[at] == TAG_MARK;
         at += HEAD_BYTES + size) {
        const unsigned char *head = data.data + at;
        size = (size_t)(head[3] << 8 | head[4]);
        if (size > LONGEST_DATASET || size > data.size - at - HEAD_BYTES)
            return;
        take_dataset(fields, head[1], head[2], (gb_bytes){head + HEAD_BYTES, size});
    }
}

/* A resource has a signature, a number, a counted name, a length and its data. Both are padded to even sizes.
 */
static gb_bytes find_resource(gb_bytes data) {
    for (size_t at = 0; at + 12 <= data.size;) {
        const size_t start = at + 6 + ((data.data[at + 6] + 2U) & ~1U) + 4;
        const size_t size = start <= data.size ? gb_get_be32(data.data + start - 4) : 0;
        if (start <= data.size && memcmp(data.data + at, IPTC_RESOURCE, strlen(IPTC_RESOURCE)) == 0)
            return (gb_bytes){data.data + start, gb_min_size(size, data.size - start)};
        at = start + size + size % 2;
    }
    return (gb_bytes){0};
}

static bool has_iptc(const gb_fields *fields) {
    for (int i = 0; fields && i < fields->count; i++)
        if (fields->values[i].is_iptc)
            return true;
    return false;
}

/* A TIFF may have the same data in two tags. */
bool gb_iptc_read(gb_picture *picture, gb_bytes data, gb_error *error) {
    if (data.size > 0 && data.data[0] != TAG_MARK)
        data = find_resource(data);
    if (data.size == 0 || has_iptc(picture->fields))
        return true;
    if (gb_fields_of(picture, error))
        take_datasets(picture->fields, data);
    return picture->fields != NULL;
}

static unsigned char *put_dataset(unsigned char *out, int record, int number, const void *text, size_t size) {
    const unsigned char head[HEAD_BYTES] = {TAG_MARK, (unsigned char)record, (unsigned char)number,
                                            (unsigned char)(size >> 8), (unsigned char)size};
    memcpy(out, head, sizeof head);
    memcpy(out + sizeof head, text, size);
    return out + sizeof head + size;
}

/* Returns `out` if there is nothing to say. */
static unsigned char *put_datasets(unsigned char *out, const gb_fields *fields, unsigned withheld) {
    unsigned char *end = fields->iptc_is_utf8
                             ? put_dataset(out, ENVELOPE, CHARACTER_SET, UTF8_ESCAPE, strlen(UTF8_ESCAPE))
                             : out;
    const unsigned char *after_version = end = put_dataset(end, APPLICATION, 0, "\0\4", 2);
    for (const gb_field *field = gb_field_table; field->dataset; field++)
        for (const gb_field_value *value = fields->values; value < fields->values + fields->count; value++)
            if (value->is_iptc && value->field == field && !(field->class & withheld))
                end = put_dataset(end, APPLICATION, field->dataset, value->text.data, value->text.size);
    return end == after_version ? out : end;
}

/* It is padded to whole words, which is how TIFF counts it. */
bool gb_iptc_write(gb_buffer *data, const gb_picture *picture, gb_iptc_form form, gb_error *error) {
    if (!has_iptc(picture->fields))
        return true;
    unsigned char bytes[GB_MAX_FIELD_BYTES + 64] = IPTC_RESOURCE;
    const size_t head = form == GB_AS_RESOURCE ? 12 : 0;
    memset(bytes + head, 0, strlen(IPTC_RESOURCE));
    const size_t size =
        (size_t)(put_datasets(bytes + head, picture->fields, picture->withheld) - (bytes + head));
    if (size == 0)
        return true;
    if (form == GB_AS_RESOURCE)
        gb_put_be32(bytes + 8, (uint32_t)size);
    if (!gb_buffer_reserve(data, head + (form == GB_AS_RESOURCE ? size + size % 2 : (size + 3) / 4 * 4),
                           error))
        return false;
    memcpy(data->data, bytes, data->size);
    return true;
}
