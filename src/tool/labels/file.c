#include "tool/labels/file.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "os/libc.h"
#include "tool/io/paths.h"
#include "tool/io/unicode.h"

/* ---- Text ---- */

size_t gb_label_line(gb_input *input) {
    size_t size = 0;
    while (gb_input_peek(input, size + 1) > size && size <= GB_MAX_LINE_BYTES) {
        const unsigned char c = gb_input_next(input)[size++];
        if (c == '\0')
            gb_error_set(input->error, GPUBLUR_ERROR_INVALID,
                         "it is not UTF-8 text; save it as UTF-8, not as UTF-16 or a workbook");
        if (c == '\n' ||
            (c == '\r' && (gb_input_peek(input, size + 1) <= size || gb_input_next(input)[size] != '\n')))
            break;
    }
    if (size > GB_MAX_LINE_BYTES)
        gb_error_set(input->error, GPUBLUR_ERROR_LIMIT, "it is longer than the limit of %d bytes",
                     GB_MAX_LINE_BYTES);
    return input->error->status ? 0 : size;
}

/* Up to 15 digits and their power of ten are exact, so one division rounds as strtod does. A data set's
 * outlines have tens of millions of such numbers, and strtod would take half of the time. */
static bool is_plain_decimal(const char *text, double *number) {
    int64_t digits = 0, scale = 0;
    int count = 0;
    for (; count <= 15 && ((*text >= '0' && *text <= '9') || (*text == '.' && scale == 0)); text++, count++) {
        digits = *text == '.' ? digits : 10 * digits + (*text - '0');
        scale = *text == '.' ? 1 : 10 * scale;
    }
    *number = (double)digits / (double)(scale ? scale : 1);
    return !*text && count <= 15 && count > (scale > 0) && *number <= GPUBLUR_MAX_SIDE;
}

bool gb_label_number(gb_label_file *file, const char *text, const char *what, double *number) {
    if (!text || !text[0])
        return gb_fail_file(&file->error, "%s is %s", what, text ? "empty" : "missing, or is no number");
    if (is_plain_decimal(text, number))
        return true;
    char *end;
    *number = strtod(text, &end);
    if (*end || text[strspn(text, "0123456789+-.eE")])
        return gb_fail_file(&file->error, "%s is \"%.40s\", which is not a number", what, text);
    return fabs(*number) <= GPUBLUR_MAX_SIDE ||
           gb_fail_file(&file->error, "%s is %.40s, which is beyond any picture", what, text);
}

void gb_label_warn(gb_label_file *file, const char *format, ...) {
    gb_label_warning *warning = file->labels->warnings;
    while (warning->kind && warning->kind != format &&
           warning < &file->labels->warnings[GB_MAX_LABEL_WARNINGS - 1])
        warning++;
    if (warning->count++ > 0)
        return;
    char *text = warning->message.text;
    const int start = snprintf(text, sizeof warning->message.text, "line %u: ", file->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + start, sizeof warning->message.text - (size_t)start, format, arguments);
    va_end(arguments);
    warning->kind = format;
    warning->file = file->path;
}

/* ---- Pictures ---- */

static bool name_subject(gb_label_file *file, gb_subject *subject, const char *name, size_t length) {
    enum {
        ALLOCATOR_OVERHEAD = 24
    };
    if (length >= GB_PATH_MAX)
        return gb_fail_file(&file->error, "an image's name is longer than the limit of %d bytes",
                            GB_PATH_MAX - 1);
    free(subject->name);
    subject->name = strndup(name, length);
    file->labels->text_bytes += length + ALLOCATOR_OVERHEAD;
    return subject->name ? gb_labels_have_room(file, 0) : gb_fail_memory(&file->error);
}

static bool add_subject(gb_label_file *file, const char *name, size_t length, gb_naming_kind naming) {
    const gb_subject subject = {
        .file = file->path, .naming = naming, .line = file->line, .caveat = file->caveat};
    return gb_array_append(&file->labels->subjects, &subject, sizeof subject, 1, &file->error) &&
           name_subject(file, gb_latest_subject(file), name, length);
}

bool gb_add_subject(gb_label_file *file, const char *name, gb_naming_kind naming) {
    return add_subject(file, name, strlen(name), naming);
}

bool gb_add_own_subject(gb_label_file *file) {
    const char *name = gb_last_name(file->path);
    if (file->folder) {
        name = file->path + gb_length_without_slashes(file->folder);
        name += strspn(name, "/");
    }
    if (!file->folder && !file->labels->options.is_for_many)
        return gb_add_subject(file, "", GB_ANY_IMAGE);
    return add_subject(file, name, gb_stem_length(name), GB_BY_STEM);
}

bool gb_state_size(gb_label_file *file, const char *width_text, const char *height_text) {
    double width = 0, height = 0;
    if (width_text && width_text[0] && height_text && height_text[0] &&
        !(gb_label_number(file, width_text, "the image's width", &width) &&
          gb_label_number(file, height_text, "the image's height", &height)))
        return false;
    if (width >= 1 && height >= 1) {
        gb_latest_subject(file)->width = (int)width;
        gb_latest_subject(file)->height = (int)height;
    }
    return true;
}

bool gb_state_name(gb_label_file *file, const char *name) {
    gb_subject *subject = gb_latest_subject(file);
    return !name || subject->naming != GB_ANY_IMAGE || name_subject(file, subject, name, strlen(name));
}

/* ---- Choosing ---- */

/* Spreadsheets and pandas turn the class 3 into 3.0. */
bool gb_mention_class(gb_labels *labels, const char *name) {
    if (!name || labels->class_count == 0)
        return false;
    const size_t digits = strspn(name, "0123456789");
    const bool is_whole =
        digits > 0 && name[digits] == '.' && !name[digits + 1 + strspn(name + digits + 1, "0")];
    const uint64_t hash = gb_hash_name(name, is_whole ? digits : strlen(name), true);
    bool is_wanted = false;
    for (gb_class *class = labels->classes; class < labels->classes + labels->class_count; class ++) {
        class->is_mentioned |= class->hash == hash;
        is_wanted |= class->hash == hash;
    }
    return is_wanted;
}

bool gb_has_wanted_class(gb_label_file *file, const char *const *classes) {
    bool has_any = false, is_wanted = false;
    for (; *classes; classes++) {
        has_any |= **classes != '\0';
        is_wanted |= gb_mention_class(file->labels, *classes);
    }
    return file->labels->class_count == 0 || is_wanted ||
           (!has_any &&
            gb_fail_file(&file->error, "a region has no class, so --class cannot tell whether to hide it"));
}

bool gb_may_lack_name(gb_label_file *file, const char *number) {
    return !file->labels->asks_by_name ||
           gb_fail_file(&file->error,
                        "the class %.40s has no name, so --class cannot tell whether to hide it; name it, or "
                        "give --class only numbers",
                        number);
}

bool gb_has_wanted_score(gb_label_file *file, const char *score) {
    const gb_label_options *options = &file->labels->options;
    if (!options->has_min_score)
        return true;
    if (!score || !score[0])
        return gb_fail_file(&file->error,
                            "a region has no score, so --min-score cannot tell whether to hide it");
    double number;
    return gb_label_number(file, score, "the score", &number) && number >= options->min_score;
}

/* ---- Keeping ---- */

#define NO_AREA "a region has no area, and so hides nothing"

bool gb_labels_have_room(gb_label_file *file, size_t more) {
    const gb_labels *labels = file->labels;
    return (gb_labels_memory(labels) + more <= labels->options.max_memory &&
            labels->labels.count < UINT32_MAX) ||
           gb_fail(&file->error, GPUBLUR_ERROR_LIMIT,
                   "the labels need more than the limit of %.6gM of memory; raise --max-memory",
                   (double)labels->options.max_memory / (1 << 20));
}

bool gb_store_label(gb_label_file *file, gb_label label, uint32_t *number) {
    const gpublur_region box = label.box;
    *number = 0;
    if (!(box.width > 0 && box.height > 0)) {
        gb_label_warn(file, NO_AREA);
        return true;
    }
    if (label.in_shares || label.outline == GB_RUNS || !gb_looks_like_shares(box))
        file->has_pixels = true;
    else if (fmax(box.width, box.height) < 1)
        gb_label_warn(file,
                      "a region is less than a pixel, in the corner, and so may be in shares of the picture");
    if (!gb_array_append(&file->labels->labels, &label, sizeof label, 1, &file->error))
        return false;
    *number = (uint32_t)file->labels->labels.count;
    return gb_labels_have_room(file, 0);
}

void gb_link_label(gb_labels *labels, gb_subject *subject, uint32_t number) {
    if (number == 0)
        return;
    gb_label_numbered(labels, number)->before = subject->last;
    subject->last = number;
}

bool gb_add_label(gb_label_file *file, gb_label label) {
    uint32_t number;
    if (!gb_store_label(file, label, &number))
        return false;
    gb_link_label(file->labels, gb_latest_subject(file), number);
    if (number == 0)
        gb_latest_subject(file)->caveat = NO_AREA;
    return true;
}
