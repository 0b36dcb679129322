/* What XMP and IPTC say about a picture. Both can hold previews and much else, so neither is ever copied:
 * they are rebuilt from the fields of one table. */
#ifndef GB_TOOL_METADATA_FIELDS_H
#define GB_TOOL_METADATA_FIELDS_H

#include "base/buffer.h"
#include "tool/metadata/picture.h"

#define GB_PNG_XMP_KEYWORD "XML:com.adobe.xmp"
#define GB_RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns#"

/* Why metadata may have to be left out. The last two are in EXIF alone. */
typedef enum gb_field_class {
    GB_RIGHTS = 1,
    GB_CAPTIONS = 2, /* they may name who is hidden */
    GB_PANORAMA = 4,
    GB_OWNER = 8, /* of the camera, and its serial numbers */
    GB_LOCATION = 16
} gb_field_class;

typedef struct gb_namespace {
    const char *prefix, *uri;
} gb_namespace;

typedef struct gb_field {
    const gb_namespace *space;
    const char *name;
    const char *container; /* RDF's name for how it holds several values; NULL for one */
    gb_field_class class;
    int dataset; /* of IPTC's second record; 0 if that has no such field */
} gb_field;

/* Ends with an entry that has no name. */
extern const gb_field gb_field_table[];

/* The name is one of the table's. */
const gb_field *gb_field_named(const char *name);

typedef struct gb_field_value {
    const gb_field *field;
    bool is_iptc; /* and so in IPTC's encoding, not in UTF-8 */
    char language[20];
    gb_bytes text;
} gb_field_value;

/* With these limits either format fits into one segment of a JPEG. */
enum {
    GB_MAX_FIELD_VALUES = 1000,
    GB_MAX_FIELD_BYTES = 56000
};

struct gb_fields {
    int orientation; /* 0 if XMP gives none */
    bool iptc_is_utf8;
    const char *warning;
    int count;
    size_t used, weight; /* of the text; and the most that all could take as XML */
    gb_field_value values[GB_MAX_FIELD_VALUES];
    unsigned char text[GB_MAX_FIELD_BYTES];
};

/* These add to the picture's fields, which they allocate, and fail only when out of memory. IPTC may be bare,
 * or among Photoshop's resources. */
bool gb_xmp_read(gb_picture *picture, gb_bytes packet, gb_error *error);
bool gb_iptc_read(gb_picture *picture, gb_bytes data, gb_error *error);

/* For a format that has no EXIF: its artist and copyright, unless the fields name those already. */
bool gb_fields_take_exif_rights(gb_picture *picture, gb_error *error);

/* These fill an empty buffer, which stays so if there is nothing to say. */

/* For a format that has no place for IPTC, XMP also takes the fields that only IPTC has. */
typedef enum gb_xmp_scope {
    GB_WITHOUT_IPTC,
    GB_WITH_IPTC
} gb_xmp_scope;
bool gb_xmp_write(gb_buffer *packet, gb_bytes label, const gb_picture *picture, gb_xmp_scope scope,
                  gb_error *error);

typedef enum gb_iptc_form {
    GB_BARE,
    GB_AS_RESOURCE
} gb_iptc_form;
bool gb_iptc_write(gb_buffer *data, const gb_picture *picture, gb_iptc_form form, gb_error *error);

/* ---- For the formats ---- */

/* NULL when out of memory. */
gb_fields *gb_fields_of(gb_picture *picture, gb_error *error);

/* Copies the text. */
void gb_fields_add(gb_fields *fields, gb_field_value value);

/* Whether some bytes hold a JPEG or a PNG, as they are or in base64. */
bool gb_holds_a_picture(gb_bytes bytes);

#endif
