/* COCO's JSON: a data set, or a detector's list of results. Its images, annotations and categories may come
 * in any order, so they are tied together at the end. */
#include <math.h>
#include <stdio.h>

#include "base/hash.h"
#include "tool/labels/runs.h"

typedef struct image {
    uint64_t key;
    size_t subject;
} image;

typedef struct category {
    uint64_t key;
    bool is_wanted;
} category;

typedef struct annotation {
    uint64_t image_key, category_key;
    size_t image_id;        /* where its text is */
    uint32_t label, number; /* the latter in the file's order, from 1 */
    bool is_wanted;         /* whatever the category's name turns out to be */
    bool has_name;
} annotation;

typedef struct reading {
    gb_label_file *file;
    gb_array images, categories, annotations, ids;
    bool has_annotations;
} reading;

bool gb_is_coco(const char *start) {
    return start[0] == '{' || (start[0] == '[' && strchr("{[]", start[1 + strspn(start + 1, " \t\r\n")]));
}

/* pandas turns 7 into 7.0. */
static size_t length_of_id(const char *id) {
    const size_t digits = strspn(id, "0123456789");
    return digits > 0 && strcmp(id + digits, ".0") == 0 ? digits : strlen(id);
}

static uint64_t key_of(const char *id) {
    return id ? gb_hash(GB_EMPTY_HASH, id, length_of_id(id)) : 0;
}

static bool take_image(reading *r, const gb_json *value) {
    gb_label_file *file = r->file;
    const char *id = gb_json_text_of(value, "id"), *name = gb_json_text_of(value, "file_name");
    if (!id)
        return gb_fail_file(&file->error, "an image has no \"id\"");
    const image own = {key_of(id), file->labels->subjects.count};
    return gb_add_subject(file, name ? name : id, name ? GB_BY_PATH : GB_BY_ID) &&
           gb_state_size(file, gb_json_text_of(value, "width"), gb_json_text_of(value, "height")) &&
           gb_array_append(&r->images, &own, sizeof own, 1, &file->error);
}

static bool take_category(reading *r, const gb_json *value) {
    gb_labels *labels = r->file->labels;
    const char *id = gb_json_text_of(value, "id");
    gb_mention_class(labels, id);
    const char *name = gb_json_text_of(value, "name");
    const category own = {key_of(id), gb_mention_class(labels, name)};
    return !name || gb_array_append(&r->categories, &own, sizeof own, 1, &r->file->error);
}

/* ---- Shapes ---- */

static bool add_part(gb_label_file *file, const gb_json *numbers) {
    if (numbers->kind != GB_JSON_LIST || numbers->count % 2 != 0 || numbers->size != numbers->count + 1)
        return gb_fail_file(&file->error, "a polygon must be a list of x and y in turn");
    for (const gb_json *x = numbers + 1; x < numbers + numbers->size; x += 2) {
        gpublur_point point;
        if (!gb_label_number(file, gb_json_text(x), "x", &point.x) ||
            !gb_label_number(file, gb_json_text(x + 1), "y", &point.y) || !gb_add_point(file, point))
            return false;
    }
    return gb_add_point(file, (gpublur_point){NAN, NAN});
}

static bool is_one_flat_list(const gb_json *polygons) {
    return polygons->count > 0 && polygons[1].kind == GB_JSON_SCALAR;
}

/* Tools write empty lists for a plain box. pycocotools takes four numbers for a box too. */
static bool has_outline(const gb_json *segmentation) {
    if (segmentation->kind != GB_JSON_LIST || is_one_flat_list(segmentation))
        return segmentation->kind == GB_JSON_OBJECT ? segmentation->count > 0 : segmentation->count >= 6;
    GB_FOR_EACH_MEMBER (part, segmentation) {
        if (part->count >= 6)
            return true;
    }
    return false;
}

static bool set_outline(gb_label_file *file, gb_label *label, const gb_json *segmentation) {
    if (segmentation->kind == GB_JSON_OBJECT)
        return gb_set_runs(file, label, segmentation);
    if (is_one_flat_list(segmentation))
        return add_part(file, segmentation) && gb_set_polygon(file, label);
    GB_FOR_EACH_MEMBER (part, segmentation) {
        if (!add_part(file, part))
            return false;
    }
    return gb_set_polygon(file, label);
}

/* CVAT gives a turned box as it was before, and the angle as an attribute. Converters mark a picture that has
 * nothing with an empty list, which leaves the label without an area. */
static bool set_box(gb_label_file *file, gb_label *label, const gb_json *value) {
    const gb_json *list = gb_json_member(value, "bbox");
    if (list->kind == GB_JSON_LIST && list->count == 0)
        return true;
    const char *rotation = gb_json_text_of(gb_json_member(value, "attributes"), "rotation");
    double box[4], degrees = 0;
    return gb_json_numbers(file, list, "\"bbox\"", box, 4) &&
           gb_set_box(file, label, (gpublur_point){box[0], box[1]}, (gpublur_point){box[2], box[3]}) &&
           (!rotation || gb_label_number(file, rotation, "\"rotation\"", &degrees)) &&
           gb_turn_box(file, label, degrees);
}

static bool set_shape(gb_label_file *file, gb_label *label, const gb_json *value) {
    const gb_json *segmentation = gb_json_member(value, "segmentation");
    const bool wants_outline = file->labels->options.shape == GB_OUTLINES;
    if ((!wants_outline && gb_json_member(value, "bbox")->count > 0) || !has_outline(segmentation))
        return set_box(file, label, value);
    if (!set_outline(file, label, segmentation))
        return false;
    if (!wants_outline)
        gb_drop_outline(file->labels, label);
    return true;
}

static bool take_annotation(reading *r, const gb_json *value) {
    gb_label_file *file = r->file;
    const char *id = gb_json_text_of(value, "image_id"), *class = gb_json_text_of(value, "category_id"),
               *name = gb_json_text_of(value, "category_name");
    if (!id)
        return gb_fail_file(&file->error, "it has no \"image_id\", so this is not COCO's JSON");
    annotation own = {
        key_of(id),
        key_of(class),
        r->ids.count,
        .number = (uint32_t)r->annotations.count + 1,
        .has_name = name,
        .is_wanted = gb_has_wanted_class(file, (const char *[]){class ? class : "", name, NULL})};
    gb_label label = gb_new_label(file);
    if (gb_has_wanted_score(file, gb_json_text_of(value, "score")) && set_shape(file, &label, value))
        gb_store_label(file, label, &own.label);
    return !file->error.status && gb_array_append(&r->ids, id, 1, length_of_id(id), &file->error) &&
           gb_array_append(&r->ids, "", 1, 1, &file->error) &&
           gb_array_append(&r->annotations, &own, sizeof own, 1, &file->error) &&
           gb_labels_have_room(file, r->annotations.count * sizeof own + r->ids.count);
}

/* Such files are often one line. */
static bool take_numbered_annotation(reading *r, const gb_json *value) {
    const size_t number = r->annotations.count + 1;
    if (take_annotation(r, value))
        return true;
    const gb_error cause = r->file->error;
    gb_error_clear(&r->file->error);
    return gb_fail(&r->file->error, cause.status, "annotation %zu: %s", number, cause.text);
}

static bool take(void *state, const char *key, const gb_json *value) {
    reading *r = state;
    if (strcmp(key, "images") == 0)
        return !value || take_image(r, value);
    if (strcmp(key, "categories") == 0)
        return !value || take_category(r, value);
    r->has_annotations = true;
    return !value || take_numbered_annotation(r, value);
}

/* ---- Tying them together ---- */

/* In a list of results, the ids are all there is to know the images by. */
static bool make_images_of_ids(reading *r) {
    gb_array_sort(&r->annotations, sizeof(annotation));
    const annotation *all = r->annotations.items;
    for (size_t i = 0; i < r->annotations.count; i++) {
        const image own = {all[i].image_key, r->file->labels->subjects.count};
        if ((i == 0 || own.key != all[i - 1].image_key) &&
            !(gb_add_subject(r->file, (const char *)r->ids.items + all[i].image_id, GB_BY_ID) &&
              gb_array_append(&r->images, &own, sizeof own, 1, &r->file->error)))
            return false;
    }
    return true;
}

static bool check_ids(reading *r) {
    const image *all = r->images.items;
    gb_array_sort(&r->images, sizeof *all);
    for (size_t i = 1; i < r->images.count; i++) {
        const gb_subject *a = gb_subject_at(r->file->labels, all[i - 1].subject),
                         *b = gb_subject_at(r->file->labels, all[i].subject);
        if (all[i].key == all[i - 1].key) {
            r->file->line = b->line;
            return gb_fail_file(&r->file->error, "the images \"%.100s\" and \"%.100s\" have the same \"id\"",
                                a->name, b->name);
        }
    }
    return true;
}

/* NULL if the array has no item with that key. */
static const void *find(const gb_array *array, size_t item_size, uint64_t key) {
    return array->count > 0 ? bsearch(&key, array->items, array->count, item_size, gb_by_key) : NULL;
}

static bool link_annotation(reading *r, const annotation *a) {
    const size_t number = a->number;
    gb_label_file *file = r->file;
    const category *named = find(&r->categories, sizeof *named, a->category_key);
    const image *own = find(&r->images, sizeof *own, a->image_key);
    file->line = gb_label_numbered(file->labels, a->label)->line;
    if (!a->is_wanted && !(named && named->is_wanted)) {
        char which[48];
        snprintf(which, sizeof which, "of annotation %zu", number);
        return named || a->has_name || gb_may_lack_name(file, which);
    }
    if (!own)
        return gb_fail_file(&file->error, "annotation %zu: no image has the \"id\" %.100s", number,
                            (const char *)r->ids.items + a->image_id);
    gb_link_label(file->labels, gb_subject_at(file->labels, own->subject), a->label);
    return true;
}

static bool link_annotations(reading *r) {
    const annotation *all = r->annotations.items;
    gb_array_sort(&r->categories, sizeof(category));
    for (size_t i = 0; i < r->annotations.count; i++)
        if (all[i].label && !link_annotation(r, &all[i]))
            return false;
    return true;
}

bool gb_read_coco(gb_label_file *file) {
    reading r = {.file = file};
    const bool read =
        gb_json_read(file, (const char *[]){"", "annotations", "images", "categories", NULL}, take, &r) &&
        (r.has_annotations ||
         gb_fail_file(&file->error,
                      "this JSON has neither COCO's \"annotations\" nor LabelMe's \"shapes\"")) &&
        (r.images.count > 0 ? check_ids : make_images_of_ids)(&r) && link_annotations(&r);
    free(r.images.items);
    free(r.annotations.items);
    free(r.ids.items);
    free(r.categories.items);
    return read;
}
