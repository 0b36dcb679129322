#include "tool/metadata/xml.h"

#include <limits.h>
#include <string.h>

#if GB_HAVE_EXPAT
#include <expat.h>

typedef struct reading {
    XML_Parser parser;
    gb_xml_listener listener;
    int depth;
    bool is_complete;
} reading;

static void note_line(const reading *r) {
    if (r->listener.line)
        *r->listener.line = XML_GetCurrentLineNumber(r->parser);
}

static void on_start(void *argument, const char *name, const char **attributes) {
    reading *r = argument;
    note_line(r);
    r->listener.start(r->listener.state, r->depth++, name, attributes);
}

static void on_text(void *argument, const char *text, int size) {
    reading *r = argument;
    r->listener.text(r->listener.state, (gb_bytes){(const unsigned char *)text, (size_t)size});
}

/* Image files pad their XML with all sorts of bytes. */
static void on_end(void *argument, const char *name) {
    reading *r = argument;
    r->listener.end(r->listener.state, --r->depth, name);
    r->is_complete = r->depth == 0;
    if (r->is_complete && !r->listener.line)
        XML_StopParser(r->parser, XML_FALSE);
}

static void on_doctype(void *argument, const char *name, const char *system, const char *public, int subset) {
    (void)name, (void)system, (void)public, (void)subset;
    XML_StopParser(((reading *)argument)->parser, XML_FALSE);
}

bool gb_xml_read(gb_bytes document, gb_xml_listener listener, gb_error *error) {
    errno = 0;
    reading r = {XML_ParserCreateNS(NULL, ' '), .listener = listener};
    if (!r.parser)
        return gb_fail_memory(error);
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    if (!XML_Parse(r.parser, (const char *)document.data, (int)gb_min_size(document.size, INT_MAX),
                   XML_TRUE) &&
        listener.line)
        r.is_complete = false;
    note_line(&r);
    XML_ParserFree(r.parser);
    return gb_had_enough_memory(error) && r.is_complete;
}
#else
bool gb_xml_read(gb_bytes document, gb_xml_listener listener, gb_error *error) {
    (void)document, (void)listener, (void)error;
    return false;
}
#endif

bool gb_xml_name_is(const char *name, const char *uri, const char *local) {
    const size_t length = strlen(uri);
    return strncmp(name, uri, length) == 0 && name[length] == ' ' && strcmp(name + length + 1, local) == 0;
}

const char *gb_xml_local_name(const char *name) {
    const char *space = strrchr(name, ' ');
    return space ? space + 1 : name;
}

const char *gb_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

void gb_xml_print(gb_printer *out, gb_bytes text) {
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char c = text.data[i];
        if (c && strchr("<>&\"\r\n\t", c))
            gb_print(out, "&#%d;", c);
        else if (c >= ' ')
            gb_print_bytes(out, &c, 1);
    }
}
