#include "tool/metadata/layout.h"

#include <stdio.h>
#include <string.h>

#include "os/libc.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/xml.h"

#define SHAPE "\"shape\": ["
#define AXES "\"axes\": \""

static bool begins_with(gb_bytes text, const char *start) {
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

gb_layout_kind gb_layout_kind_of(gb_bytes description) {
    if (begins_with(description, "ImageJ="))
        return GB_IMAGEJ;
    if (begins_with(description, "<?xml") || begins_with(description, "<OME"))
        return GB_OME;
    return begins_with(description, "{") && memmem(description.data, description.size, SHAPE, strlen(SHAPE))
               ? GB_TIFFFILE
               : GB_NO_LAYOUT;
}

/* `words` has a space before and after each. */
static bool is_among(const char *word, size_t length, const char *words) {
    char padded[64];
    return snprintf(padded, sizeof padded, " %.*s ", (int)gb_min_size(length, sizeof padded), word) <
               (int)sizeof padded &&
           strstr(words, padded);
}

static bool has_other_values(const gb_picture *picture) {
    return picture->layout.rescaled || picture->layout.type != picture->type;
}

/* ---- ImageJ: lines of KEY=VALUE ---- */

static bool is_still_true(const char *key, size_t length, const gb_picture *picture, bool has_all_pages) {
    return is_among(key, length, " ImageJ unit yunit zunit tunit spacing finterval fps loop zorigin ") ||
           (has_all_pages &&
            is_among(key, length, " images channels slices frames hyperstack mode order ")) ||
           (!has_other_values(picture) &&
            is_among(key, length, " min max cf c0 c1 c2 c3 c4 vunit zeroclip ")) ||
           (!picture->moved && is_among(key, length, " xorigin yorigin inverty "));
}

static bool print_imagej(gb_printer *out, const gb_picture *picture, bool has_all_pages) {
    const char *line = (const char *)picture->layout.text.data;
    for (size_t length; *line; line += length) {
        length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (is_still_true(line, strcspn(line, "=\n"), picture, has_all_pages))
            gb_print_bytes(out, line, length);
    }
    return true;
}

/* ---- OME: XML, of which only the elements are kept that give dimensions. Others hold thumbnails, whole
 * planes in base64, and who made them. ---- */

typedef struct rewriting {
    gb_printer *out;
    const gb_picture *picture;
    int open;       /* how many elements are open in the output */
    char uuid[64];  /* this file's */
    char other[64]; /* the text of the open UUID element */
    bool is_ome, spans_files;
} rewriting;

static const char *const ELEMENTS_BY_DEPTH[] = {" OME ", " Image ", " Pixels ", " Channel TiffData Plane "};

/* NULL for one that is left out. */
static const char *value_now(const rewriting *r, int depth, const char *name, const char *value) {
    static const char *const types[] = {
        [GPUBLUR_U8] = "uint8", [GPUBLUR_U16] = "uint16", [GPUBLUR_F32] = "float"};
    static const char *const stored_types[] = {
        [GB_INT8] = "int8",     [GB_INT16] = "int16",   [GB_INT32] = "int32",
        [GB_UINT32] = "uint32", [GB_FLOAT16] = "float", [GB_DOUBLE] = "double"};
    const bool is_caption = depth == 1 && strcmp(name, "Name") == 0 && r->picture->withheld & GB_CAPTIONS;
    if (is_caption || strchr(name, ' ') || strcmp(name, "Interleaved") == 0 ||
        (strcmp(name, "SignificantBits") == 0 && has_other_values(r->picture)) ||
        gb_holds_a_picture((gb_bytes){(const unsigned char *)value, strlen(value)}))
        return NULL;
    if (depth == 2 && strcmp(name, "Type") == 0)
        return r->picture->storage ? stored_types[r->picture->storage] : types[r->picture->type];
    return strcmp(name, "BigEndian") == 0 ? "false" : value;
}

static void print_attribute(gb_printer *out, const char *name, const char *value, size_t size) {
    gb_print(out, " %s=\"", name);
    gb_xml_print(out, (gb_bytes){(const unsigned char *)value, size});
    gb_print(out, "\"");
}

static void on_start(void *state, int depth, const char *name, const char **attributes) {
    rewriting *r = state;
    const char *local = gb_xml_local_name(name);
    r->other[0] = '\0';
    r->spans_files |= strcmp(local, "BinaryOnly") == 0;
    if (depth != r->open || depth > 3 || !is_among(local, strlen(local), ELEMENTS_BY_DEPTH[depth]))
        return;
    r->open++;
    gb_print(r->out, "<%s", local);
    if (depth == 0) {
        const char *uuid = gb_xml_attribute(attributes, "UUID");
        snprintf(r->uuid, sizeof r->uuid, "%s", uuid ? uuid : "");
        print_attribute(r->out, "xmlns", name, (size_t)(local - name) - (local > name));
        r->is_ome = true;
    }
    for (; depth > 0 && *attributes; attributes += 2) {
        const char *value = value_now(r, depth, attributes[0], attributes[1]);
        if (value)
            print_attribute(r->out, attributes[0], value, strlen(value));
    }
    gb_print(r->out, ">");
}

static void on_text(void *state, gb_bytes piece) {
    rewriting *r = state;
    const size_t used = strlen(r->other);
    snprintf(r->other + used, sizeof r->other - used, "%.*s", (int)piece.size, piece.data);
}

static void on_end(void *state, int depth, const char *name) {
    rewriting *r = state;
    r->spans_files |= strcmp(gb_xml_local_name(name), "UUID") == 0 && strcmp(r->other, r->uuid) != 0;
    if (depth + 1 == r->open) {
        gb_print(r->out, "</%s>", gb_xml_local_name(name));
        r->open--;
    }
}

static bool print_ome(gb_printer *out, const gb_picture *picture) {
    rewriting r = {out, .picture = picture};
    gb_print(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    return gb_xml_read(picture->layout.text, (gb_xml_listener){on_start, on_text, on_end, .state = &r},
                       out->error) &&
           r.is_ome && !r.spans_files;
}

/* ---- tifffile: the array's shape in JSON, and whatever its user added ---- */

static bool print_tifffile(gb_printer *out, const gb_picture *picture) {
    const char *text = (const char *)picture->layout.text.data;
    if (picture->layout.rearranged || strstr(text, "\"truncated\"") ||
        gb_holds_a_picture(picture->layout.text))
        return false;
    if (!(picture->withheld & GB_CAPTIONS)) {
        gb_print(out, "%s", text);
        return true;
    }
    const char *shape = strstr(text, SHAPE), *axes = strstr(text, AXES);
    gb_print(out, "{%.*s]", (int)strcspn(shape, "]"), shape);
    if (axes)
        gb_print(out, ", %.*s\"", (int)(strlen(AXES) + strcspn(axes + strlen(AXES), "\"")), axes);
    gb_print(out, "}");
    return true;
}

bool gb_layout_write(gb_buffer *description, const gb_picture *picture, bool has_all_pages, gb_error *error) {
    const gb_layout_kind kind = gb_layout_kind_of(picture->layout.text);
    if (kind == GB_NO_LAYOUT || (kind != GB_IMAGEJ && (picture->moved || !has_all_pages)))
        return true;
    gb_printer out = {.error = error};
    const bool is_true = kind == GB_IMAGEJ ? print_imagej(&out, picture, has_all_pages)
                         : kind == GB_OME  ? print_ome(&out, picture)
                                           : print_tifffile(&out, picture);
    gb_print_bytes(&out, "", 1);
    const bool printed = gb_printer_finish(&out, description);
    if (!is_true)
        gb_buffer_free(description);
    return printed;
}
