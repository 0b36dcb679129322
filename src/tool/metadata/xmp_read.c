/* Takes the table's fields from the top-level descriptions of an XMP packet. Those further in are about other
 * things, such as the documents that a picture was made from. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tool/metadata/fields.h"
#include "tool/metadata/xml.h"

#define TIFF_NAMESPACE "http://ns.adobe.com/tiff/1.0/"
#define LANGUAGE "http://www.w3.org/XML/1998/namespace lang"

/* Depths below rdf:RDF. A container lies between the last two. */
enum {
    DESCRIPTION = 1,
    PROPERTY = 2,
    ITEM = 4,
    NOT_YET = -100
};

/* It is read, but written as EXIF. */
static const gb_namespace TIFF = {"tiff", TIFF_NAMESPACE};
static const gb_field ORIENTATION = {.space = &TIFF, .name = "Orientation"};

typedef struct reading {
    gb_fields *fields;
    int rdf_depth;
    gb_field_value value; /* its field is that of the open property, or NULL */
    bool is_leaf;         /* the open element has had no other within it */
    unsigned char text[GB_MAX_FIELD_BYTES];
} reading;

static const gb_field *field_named(const char *name) {
    for (const gb_field *field = gb_field_table; field->name; field++)
        if (gb_xml_name_is(name, field->space->uri, field->name))
            return field;
    return gb_xml_name_is(name, TIFF_NAMESPACE, ORIENTATION.name) ? &ORIENTATION : NULL;
}

static bool is_blank(gb_bytes text) {
    while (text.size > 0 && text.data[text.size - 1] <= ' ')
        text.size--;
    return text.size == 0;
}

static void take_value(reading *r, gb_field_value value) {
    if (!value.field || is_blank(value.text))
        return;
    if (value.field != &ORIENTATION)
        gb_fields_add(r->fields, value);
    else if (value.text.size == 1 && value.text.data[0] >= '1' && value.text.data[0] <= '8')
        r->fields->orientation = value.text.data[0] - '0';
}

static void take_attribute(reading *r, const gb_field *field, const char *text) {
    if (text)
        take_value(r, (gb_field_value){field, .text = {(const unsigned char *)text, strlen(text)}});
}

static void set_language(gb_field_value *value, const char *language) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    language = language ? language : "";
    snprintf(value->language, sizeof value->language, "%.*s", (int)strspn(language, allowed), language);
}

static void on_start(void *state, int depth, const char *name, const char **attributes) {
    reading *r = state;
    if (r->rdf_depth == NOT_YET && gb_xml_name_is(name, GB_RDF, "RDF"))
        r->rdf_depth = depth;
    for (const char **next = attributes; depth == r->rdf_depth + DESCRIPTION && *next; next += 2)
        take_attribute(r, field_named(next[0]), next[1]);
    if (depth == r->rdf_depth + PROPERTY) {
        r->value.field = field_named(name);
        take_attribute(r, r->value.field, gb_xml_attribute(attributes, GB_RDF " resource"));
    }
    set_language(&r->value, gb_xml_attribute(attributes, LANGUAGE));
    r->value.text = (gb_bytes){r->text, 0};
    r->is_leaf = true;
}

/* Text that fills all the room is then too heavy to be added, with a warning. */
static void on_text(void *state, gb_bytes piece) {
    reading *r = state;
    const size_t size = gb_min_size(piece.size, sizeof r->text - r->value.text.size);
    memcpy(r->text + r->value.text.size, piece.data, size);
    r->value.text.size += size;
}

static void on_end(void *state, int depth, const char *name) {
    reading *r = state;
    const bool ends_property = depth == r->rdf_depth + PROPERTY;
    if (r->is_leaf && (ends_property || (depth == r->rdf_depth + ITEM && gb_xml_name_is(name, GB_RDF, "li"))))
        take_value(r, r->value);
    r->is_leaf = false;
    r->value.field = ends_property ? NULL : r->value.field;
    r->rdf_depth = depth == r->rdf_depth ? NOT_YET : r->rdf_depth;
}

bool gb_xmp_read(gb_picture *picture, gb_bytes packet, gb_error *error) {
    while (packet.size > 0 && strchr(" \t\r\n", packet.data[0]) && packet.data[0])
        packet = (gb_bytes){packet.data + 1, packet.size - 1};
    if (packet.size == 0)
        return true;
    reading r = {gb_fields_of(picture, error), .rdf_depth = NOT_YET};
    if (r.fields && !gb_xml_read(packet, (gb_xml_listener){on_start, on_text, on_end, .state = &r}, error))
        r.fields->warning = GB_HAVE_EXPAT ? "its XMP is damaged, so some fields may be lost"
                                          : "XMP is dropped, since this build has no expat";
    return !error->status;
}
