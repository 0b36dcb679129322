/* Pascal VOC's XML, which is about one picture. Its pixels count from 1, and a box includes both ends. An
 * object's parts, such as its head, have names and boxes of their own. */
#include <stdio.h>

#include "tool/labels/file.h"
#include "tool/metadata/xml.h"

enum {
    MAX_BYTES = 16 << 20,
    TEXT_BYTES = 256,
    MAX_DEPTH = 6
};

typedef char text[TEXT_BYTES];

typedef struct thing {
    text name, score, corners[4], rotation;
    uint32_t line;
} thing;

typedef struct reading {
    gb_label_file *file;
    unsigned long line;
    int depth;
    text names[MAX_DEPTH]; /* of the open elements */
    text content, size[2], attribute;
    thing things[2]; /* an object, and a part of it */
} reading;

bool gb_is_voc(const char *start) {
    return start[0] == '<';
}

static bool is_named(const reading *r, int depth, const char *name) {
    return depth <= r->depth && depth < MAX_DEPTH && strcmp(r->names[depth], name) == 0;
}

/* The depth of the innermost object or part that is open; 0 if there is none. */
static int depth_of_thing(const reading *r) {
    return is_named(r, 1, "object") ? 1 + is_named(r, 2, "part") : 0;
}

static void start(void *state, int depth, const char *name, const char **attributes) {
    (void)attributes;
    reading *r = state;
    r->depth = depth;
    r->content[0] = '\0';
    if (depth < MAX_DEPTH)
        snprintf(r->names[depth], TEXT_BYTES, "%s", gb_xml_local_name(name));
    if (depth > 0 && depth == depth_of_thing(r))
        r->things[depth - 1] = (thing){.line = (uint32_t)r->line};
    const bool is_stray = is_named(r, depth, "object") && depth != 1;
    if (!r->file->error.status && (!is_named(r, 0, "annotation") || is_stray)) {
        r->file->line = (uint32_t)r->line;
        gb_error_set(&r->file->error, GPUBLUR_ERROR_INVALID,
                     "this XML is not Pascal VOC's, whose <object>s are directly within one <annotation>");
    }
}

static void take_text(void *state, gb_bytes piece) {
    reading *r = state;
    const size_t used = strlen(r->content);
    for (; used == 0 && piece.size > 0 && strchr(" \t\r\n", *piece.data); piece.size--)
        piece.data++;
    snprintf(r->content + used, TEXT_BYTES - used, "%.*s", (int)gb_min_size(piece.size, TEXT_BYTES),
             piece.data);
}

/* CVAT gives a turned box as it was before, and the angle as an attribute. */
static bool add_thing(gb_label_file *file, const thing *t) {
    static const char *const names[] = {"<xmin>", "<ymin>", "<xmax>", "<ymax>"};
    file->line = t->line;
    if (!gb_has_wanted_class(file, (const char *[]){t->name, NULL}) || !gb_has_wanted_score(file, t->score))
        return !file->error.status;
    double at[4], degrees = 0;
    for (int i = 0; i < 4; i++)
        if (!gb_label_number(file, t->corners[i][0] ? t->corners[i] : NULL, names[i], &at[i]))
            return false;
    gb_label label = gb_new_label(file);
    return gb_set_box(file, &label, (gpublur_point){at[0] - 1, at[1] - 1},
                      (gpublur_point){at[2] - at[0] + 1, at[3] - at[1] + 1}) &&
           (!t->rotation[0] || gb_label_number(file, t->rotation, "the rotation", &degrees)) &&
           gb_turn_box(file, &label, degrees) && gb_add_label(file, label);
}

/* Where the content of the element that ends belongs; NULL if nowhere. */
static char *place_within_thing(reading *r, int own) {
    static const char *const corners[] = {"xmin", "ymin", "xmax", "ymax"};
    thing *t = &r->things[own - 1];
    for (int i = 0; i < 4; i++)
        if (r->depth == own + 2 && is_named(r, own + 1, "bndbox") && is_named(r, r->depth, corners[i]))
            return t->corners[i];
    if (is_named(r, own + 2, "attribute"))
        return is_named(r, own + 3, "name")                                             ? r->attribute
               : is_named(r, own + 3, "value") && strcmp(r->attribute, "rotation") == 0 ? t->rotation
                                                                                        : NULL;
    if (is_named(r, own + 1, "score") || is_named(r, own + 1, "confidence"))
        return t->score;
    return is_named(r, own + 1, "name") ? t->name : NULL;
}

static void end(void *state, int depth, const char *name) {
    reading *r = state;
    r->depth = depth;
    const int own = depth_of_thing(r);
    for (size_t size = strlen(r->content); size > 0 && strchr(" \t\r\n", r->content[size - 1]);)
        r->content[--size] = '\0';
    char *place = own > 0                    ? place_within_thing(r, own)
                  : !is_named(r, 1, "size")  ? NULL
                  : is_named(r, 2, "width")  ? r->size[0]
                  : is_named(r, 2, "height") ? r->size[1]
                                             : NULL;
    if (r->file->error.status)
        return;
    if (place && place[0] && place != r->attribute) {
        r->file->line = (uint32_t)r->line;
        gb_error_set(&r->file->error, GPUBLUR_ERROR_INVALID, "<%.40s> is given twice",
                     gb_xml_local_name(name));
    } else if (place) {
        memcpy(place, r->content, TEXT_BYTES);
    } else if (own > 0 && depth == own) {
        add_thing(r->file, &r->things[own - 1]);
    } else if (is_named(r, 1, "filename")) {
        gb_state_name(r->file, r->content);
    }
}

bool gb_read_voc(gb_label_file *file) {
    if (!GB_HAVE_EXPAT)
        return gb_fail_file(&file->error, "cannot read XML, since this build has no expat");
    const size_t size = gb_input_peek(&file->input, MAX_BYTES + 1);
    if (size > MAX_BYTES)
        return gb_fail(&file->error, GPUBLUR_ERROR_LIMIT, "it is larger than the limit of %d bytes for XML",
                       MAX_BYTES);
    gb_bytes document = {gb_input_next(&file->input), size};
    for (; *document.data != '<'; document.size--) /* expat allows no blanks before a declaration */
        document.data++;
    reading r = {.file = file};
    if (!gb_add_own_subject(file))
        return false;
    const bool is_sound =
        gb_xml_read(document, (gb_xml_listener){start, take_text, end, &r, &r.line}, &file->error);
    if (file->error.status)
        return false;
    file->line = is_sound ? 0 : (uint32_t)r.line;
    return is_sound ? gb_state_size(file, r.size[0], r.size[1])
                    : gb_fail_file(&file->error,
                                   "it is not well-formed XML, has a DOCTYPE, or goes on after its end");
}
