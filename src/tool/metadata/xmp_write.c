#include <string.h>

#include "os/text.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/xml.h"

static bool has_value(const gb_fields *fields, const gb_field *field, bool from_iptc) {
    for (int i = 0; i < fields->count; i++)
        if (fields->values[i].field == field && fields->values[i].is_iptc == from_iptc)
            return true;
    return false;
}

/* IPTC that names no encoding is Windows' Latin, as ExifTool and Photoshop take it. */
static void print_iptc(gb_printer *out, gb_fields *fields, gb_bytes text) {
    char converted[GB_MAX_FIELD_BYTES];
    size_t size = sizeof converted;
    if (!gb_convert_to_utf8(fields->iptc_is_utf8 ? "UTF-8" : "CP1252", text.data, text.size, converted,
                            &size))
        fields->warning = "IPTC text that cannot be turned into UTF-8 is cut short";
    gb_xml_print(out, (gb_bytes){(unsigned char *)converted, size});
}

static void print_value(gb_printer *out, gb_fields *fields, const gb_field_value *value) {
    const char *container = value->field->container;
    if (container && strcmp(container, "Alt") == 0)
        gb_print(out, "<rdf:li xml:lang=\"%s\">", value->language[0] ? value->language : "x-default");
    else if (container)
        gb_print(out, "<rdf:li>");
    if (value->is_iptc)
        print_iptc(out, fields, value->text);
    else
        gb_xml_print(out, value->text);
    gb_print(out, "%s", container ? "</rdf:li>" : "");
}

static void print_field(gb_printer *out, gb_fields *fields, const gb_field *field) {
    const bool from_iptc = !has_value(fields, field, false);
    gb_print(out, "<%s:%s>", field->space->prefix, field->name);
    if (field->container)
        gb_print(out, "<rdf:%s>", field->container);
    for (int i = 0, printed = 0; i < fields->count && (field->container || printed == 0); i++) {
        if (fields->values[i].field == field && fields->values[i].is_iptc == from_iptc) {
            print_value(out, fields, &fields->values[i]);
            printed++;
        }
    }
    if (field->container)
        gb_print(out, "</rdf:%s>", field->container);
    gb_print(out, "</%s:%s>\n", field->space->prefix, field->name);
}

/* The next field to write, from `field` on; NULL if there is none. */
static const gb_field *next_field(const gb_field *field, const gb_picture *picture, gb_xmp_scope scope) {
    for (; picture->fields && field->name; field++)
        if (!(field->class & picture->withheld) &&
            (has_value(picture->fields, field, false) ||
             (scope == GB_WITH_IPTC && has_value(picture->fields, field, true))))
            return field;
    return NULL;
}

static void print_namespaces(gb_printer *out, const gb_picture *picture, gb_xmp_scope scope) {
    const gb_field *first = next_field(gb_field_table, picture, scope);
    for (const gb_field *field = first; field; field = next_field(field + 1, picture, scope)) {
        const gb_field *earliest = first;
        while (earliest->space != field->space)
            earliest = next_field(earliest + 1, picture, scope);
        if (earliest == field)
            gb_print(out, " xmlns:%s=\"%s\"", field->space->prefix, field->space->uri);
    }
}

bool gb_xmp_write(gb_buffer *packet, gb_bytes label, const gb_picture *picture, gb_xmp_scope scope,
                  gb_error *error) {
    const gb_field *field = next_field(gb_field_table, picture, scope);
    if (!field)
        return true;
    gb_printer out = {.error = error};
    gb_print_bytes(&out, label.data, label.size);
    gb_print(&out, "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n<x:xmpmeta "
                   "xmlns:x=\"adobe:ns:meta/\">\n"
                   "<rdf:RDF xmlns:rdf=\"" GB_RDF "\">\n<rdf:Description rdf:about=\"\"");
    print_namespaces(&out, picture, scope);
    gb_print(&out, ">\n");
    for (; field; field = next_field(field + 1, picture, scope))
        print_field(&out, picture->fields, field);
    gb_print(&out, "</rdf:Description>\n</rdf:RDF>\n</x:xmpmeta>\n<?xpacket end=\"w\"?>");
    return gb_printer_finish(&out, packet);
}
