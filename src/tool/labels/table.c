/* The table of label formats, and the files and folders that hold them. */
#include <stdio.h>

#include "base/numbers.h"
#include "os/file.h"
#include "os/text.h"
#include "tool/formats/table.h"
#include "tool/io/paths.h"
#include "tool/io/unicode.h"
#include "tool/io/walk.h"
#include "tool/labels/file.h"

/* The first that matches counts. */
static const struct label_format {
    bool (*is_it)(const char *start); /* NULL: anything */
    bool (*read)(gb_label_file *file);
} FORMATS[] = {{gb_is_labelme, gb_read_labelme},
               {gb_is_coco, gb_read_coco},
               {gb_is_voc, gb_read_voc},
               {gb_is_yolo, gb_read_yolo},
               {NULL, gb_read_csv}};

/* Those of a folder's files that count, since images often lie among them. */
static const char *const EXTENSIONS[] = {"txt", "json", "xml", "csv", "tsv"};

/* In a folder, an empty file is how YOLO says that a picture has nothing. */
static bool read_content(gb_label_file *file) {
    char head[1 << 14];
    gb_skip_byte_order_mark(&file->input);
    const size_t size = gb_min_size(gb_input_peek(&file->input, sizeof head), sizeof head - 1);
    *(char *)mempcpy(head, gb_input_next(&file->input), size) = '\0';
    const char *start = head + strspn(head, " \t\r\n");
    if (file->folder && start == head + size && size < sizeof head - 1)
        return gb_read_yolo(file);
    const struct label_format *format = FORMATS;
    while (format->is_it && !format->is_it(start))
        format++;
    const size_t before = file->labels->labels.count;
    if (!format->read(file) || file->error.status)
        return false;
    file->line = 0;
    return file->has_pixels || file->labels->labels.count == before ||
           gb_fail_file(&file->error, GB_SHARES_REFUSAL);
}

static bool begin_file(gb_label_file *file, gb_labels *labels, const char *path, const char *folder) {
    char *own = strdup(path);
    *file = (gb_label_file){labels, .path = own, .folder = folder};
    if (!own || !gb_array_append(&labels->paths, &own, sizeof own, 1, &file->error)) {
        free(own);
        return gb_fail_memory(&file->error);
    }
    labels->last_file = own;
    labels->text_bytes += 2 * strlen(own);
    return true;
}

static bool pass_on_error(const gb_label_file *file, gb_error *error) {
    if (file->error.status && file->line)
        return gb_fail(error, file->error.status, "line %u: %s", file->line, file->error.text);
    return !file->error.status || gb_fail(error, file->error.status, "%s", file->error.text);
}

static bool read_file(gb_labels *labels, const char *path, const char *folder, gb_error *error) {
    gb_label_file file;
    if (begin_file(&file, labels, path, folder)) {
        if (gb_input_open(&file.input, path, &file.error))
            read_content(&file);
        gb_input_close(&file.input);
    }
    return pass_on_error(&file, error);
}

static bool note_mask(gb_labels *labels, const char *path, const char *folder, gb_error *error) {
    gb_label_file file;
    if (begin_file(&file, labels, path, folder))
        gb_add_own_subject(&file);
    return pass_on_error(&file, error);
}

/* ---- Folders ---- */

static bool is_label_file(const char *path) {
    const char *extension = gb_extension_of(path);
    for (size_t i = 0; extension && i < GB_COUNT(EXTENSIONS); i++)
        if (gb_same_ignoring_case(extension, EXTENSIONS[i]))
            return !gb_same_ignoring_case(gb_last_name(path), "classes.txt");
    return false;
}

static bool is_mask_file(const char *path) {
    return gb_extension_of(path) && gb_format_named(gb_extension_of(path));
}

typedef struct walk {
    gb_labels *labels;
    const char *folder;
    bool (*counts)(const char *path);
    bool (*take)(gb_labels *labels, const char *path, const char *folder, gb_error *error);
    gb_error *error;
} walk;

/* What cannot be looked at may hold labels, so it is opened to fail. macOS puts a "._" file beside each. */
static gb_walk_step visit(void *argument, const char *path, gb_file_info found) {
    const walk *w = argument;
    if (found.kind == GB_FOLDER || found.kind == GB_SPECIAL_FILE ||
        strncmp(gb_last_name(path), "._", 2) == 0 || (found.kind == GB_REGULAR_FILE && !w->counts(path)))
        return GB_GO_ON;
    return w->take(w->labels, path, w->folder, w->error) ? GB_GO_ON : GB_STOP;
}

static bool read_folder(walk w) {
    const bool walked = gb_walk(w.folder, visit, &w);
    if (w.error->status)
        return false;
    w.labels->last_file = w.folder;
    return walked || gb_fail_file(w.error, "cannot read the folder: %s", gb_reason(errno));
}

bool gb_labels_list_masks(gb_labels *labels, const char *folder, gb_error *error) {
    labels->last_file = folder;
    return gb_look_at(folder).kind == GB_FOLDER
               ? read_folder((walk){labels, folder, is_mask_file, note_mask, error})
               : gb_fail_file(error, "it is no folder; give one mask with --mask");
}

/* ---- The classes that were asked for ---- */

static void split_classes(gb_labels *labels) {
    for (const char *name = labels->options.classes; name && labels->class_count < GB_MAX_CLASSES;
         name = strchr(name, ',')) {
        name += strspn(name, ", ");
        size_t length = strcspn(name, ",");
        while (length > 0 && name[length - 1] == ' ')
            length--;
        labels->asks_by_name |= strspn(name, "0123456789") < length;
        if (length > 0)
            labels->classes[labels->class_count++] =
                (gb_class){gb_hash_name(name, length, true), name, .length = (int)length};
    }
}

static bool check_classes(const gb_labels *labels, gb_error *error) {
    for (const gb_class *class = labels->classes; class < labels->classes + labels->class_count; class ++)
        if (!class->is_mentioned)
            return gb_fail_file(error, "the labels never mention the class \"%.*s\"",
                                gb_min(class->length, 100), class->name);
    return true;
}

bool gb_labels_read(gb_labels *labels, const char *path, gb_error *error) {
    labels->last_file = path;
    split_classes(labels);
    const bool is_folder = strcmp(path, "-") != 0 && gb_look_at(path).kind == GB_FOLDER;
    return (is_folder ? read_folder((walk){labels, path, is_label_file, read_file, error})
                      : read_file(labels, path, NULL, error)) &&
           check_classes(labels, error);
}

size_t gb_labels_memory(const gb_labels *labels) {
    return labels->labels.count * sizeof(gb_label) + labels->subjects.count * sizeof(gb_subject) +
           labels->points.count * sizeof(gpublur_point) + labels->runs.count * sizeof(uint32_t) +
           labels->text_bytes;
}

void gb_labels_free(gb_labels *labels) {
    for (size_t i = 0; i < labels->subjects.count; i++)
        free(gb_subject_at(labels, i)->name);
    for (size_t i = 0; i < labels->paths.count; i++)
        free(((char **)labels->paths.items)[i]);
    free(labels->labels.items);
    free(labels->subjects.items);
    free(labels->points.items);
    free(labels->runs.items);
    free(labels->paths.items);
}
