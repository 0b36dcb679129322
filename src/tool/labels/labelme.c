/* LabelMe's JSON, which is about one picture. */
#include <math.h>
#include <stdio.h>

#include "tool/labels/json.h"

typedef struct reading {
    gb_label_file *file;
    bool has_shapes;
    char size[2][32];
} reading;

static bool has_key(const char *text, const char *quoted) {
    for (; (text = strstr(text, quoted)); text++)
        if (text[strlen(quoted) + strspn(text + strlen(quoted), " \t\r\n")] == ':')
            return true;
    return false;
}

bool gb_is_labelme(const char *start) {
    return start[0] == '{' && (has_key(start, "\"shapes\"") || has_key(start, "\"imageData\""));
}

static bool read_point(gb_label_file *file, const gb_json *pair, gpublur_point *point) {
    double numbers[2];
    if (!gb_json_numbers(file, pair, "a point", numbers, 2))
        return false;
    *point = (gpublur_point){numbers[0], numbers[1]};
    return true;
}

static bool read_polygon(gb_label_file *file, gb_label *label, const gb_json *points) {
    GB_FOR_EACH_MEMBER (pair, points) {
        gpublur_point point;
        if (!read_point(file, pair, &point) || !gb_add_point(file, point))
            return false;
    }
    return gb_set_polygon(file, label);
}

/* A rectangle's corners come in the order that they were drawn. A mask's are pixels, both included. */
static bool read_pair(gb_label_file *file, gb_label *label, const char *type, const gb_json *points) {
    gpublur_point a, b;
    if (!read_point(file, points + 1, &a) || !read_point(file, points + 1 + points[1].size, &b))
        return false;
    const gpublur_point size = {fabs(a.x - b.x), fabs(a.y - b.y)};
    if (strcmp(type, "circle") == 0)
        return gb_set_circle(file, label, a, sqrt(size.x * size.x + size.y * size.y));
    const int more = strcmp(type, "mask") == 0;
    return gb_set_box(file, label, (gpublur_point){fmin(a.x, b.x), fmin(a.y, b.y)},
                      (gpublur_point){size.x + more, size.y + more});
}

static bool is_among(const char *type, const char *const *types) {
    while (*types && strcmp(*types, type) != 0)
        types++;
    return *types != NULL;
}

/* Some of LabelMe's relatives give a rectangle four corners. */
static bool read_shape(gb_label_file *file, const gb_json *shape) {
    const char *named = gb_json_text_of(shape, "shape_type"), *type = named ? named : "polygon";
    const gb_json *points = gb_json_member(shape, "points");
    if (!gb_has_wanted_class(file, (const char *[]){gb_json_text_of(shape, "label"), NULL}) ||
        !gb_has_wanted_score(file, gb_json_text_of(shape, "score")))
        return !file->error.status;
    gb_label label = gb_new_label(file);
    if (points->count == 2 && is_among(type, (const char *[]){"rectangle", "circle", "mask", NULL}))
        return read_pair(file, &label, type, points) && gb_add_label(file, label);
    if (!is_among(type, (const char *[]){"polygon", "rectangle", "rotation", "oriented_rectangle", NULL}))
        return gb_fail_file(&file->error,
                            "a \"%.40s\" of %u points is no rectangle, polygon or circle; redraw it, or "
                            "leave it out with --class",
                            type, points->count);
    return read_polygon(file, &label, points) && gb_add_label(file, label);
}

static bool take(void *state, const char *key, const gb_json *value) {
    reading *r = state;
    if (strcmp(key, "shapes") == 0) {
        r->has_shapes = true;
        return !value || read_shape(r->file, value);
    }
    const char *text = value ? gb_json_text(value) : NULL;
    if (strcmp(key, "imagePath") == 0)
        return gb_state_name(r->file, text);
    snprintf(r->size[strcmp(key, "imageHeight") == 0], sizeof r->size[0], "%s", text ? text : "");
    return true;
}

bool gb_read_labelme(gb_label_file *file) {
    reading r = {.file = file};
    return gb_add_own_subject(file) &&
           gb_json_read(file, (const char *[]){"shapes", "imagePath", "imageWidth", "imageHeight", NULL},
                        take, &r) &&
           (r.has_shapes ||
            gb_fail_file(&file->error, "it looks like LabelMe's JSON, but has no \"shapes\"")) &&
           gb_state_size(file, r.size[0], r.size[1]);
}
