/* XML in, through expat, and out. In a build without expat, all XML is unreadable. */
#ifndef GB_TOOL_METADATA_XML_H
#define GB_TOOL_METADATA_XML_H

#include "base/printer.h"
#include "tool/metadata/picture.h"

/* A name is its namespace's URI, a space and its local part, or the last alone. Attributes are names and
 * values in turn, and end with NULL. The root has a depth of 0. */
typedef struct gb_xml_listener {
    void (*start)(void *state, int depth, const char *name, const char **attributes);
    void (*text)(void *state, gb_bytes piece);
    void (*end)(void *state, int depth, const char *name);
    void *state;
    unsigned long
        *line; /* if not NULL, it follows the reading, and only blanks and comments may follow the root */
} gb_xml_listener;

/* Whether it was well-formed up to the end of its root. One with a DOCTYPE, which could define entities, is
 * not. Only a lack of memory goes to `error`. */
bool gb_xml_read(gb_bytes document, gb_xml_listener listener, gb_error *error);

bool gb_xml_name_is(const char *name, const char *uri, const char *local);
const char *gb_xml_local_name(const char *name);

/* NULL if there is none. */
const char *gb_xml_attribute(const char **attributes, const char *name);

/* For content, or a value in double quotes. Control characters, which XML cannot hold, are left out. */
void gb_xml_print(gb_printer *out, gb_bytes text);

#endif
