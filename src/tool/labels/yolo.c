/* YOLO's text, which is about one picture. A line is a class, then a box's centre and size or a polygon's
 * points, as shares of the picture, and perhaps a confidence. */
#include <math.h>
#include <stdio.h>

#include "os/path.h"
#include "tool/labels/file.h"
#include "tool/labels/keypoints.h"

#define BLANKS " \t\r\n"

enum {
    BOX_WORDS = 5
};

typedef struct reading {
    gb_label_file *file;
    gb_array text, words; /* of the present line */
    gb_array wanted;      /* for each line of classes.txt, whether --class names it */
} reading;

bool gb_is_yolo(const char *start) {
    while (*start == '#') {
        start += strcspn(start, "\r\n");
        start += strspn(start, BLANKS);
    }
    for (int word = 0; word < BOX_WORDS; word++) {
        const size_t length = strspn(start, word == 0 ? "0123456789.e+" : "0123456789+-.,eE");
        if (length == 0 || !strchr(BLANKS, start[length]))
            return false;
        start += length + strspn(start + length, " \t");
    }
    return true;
}

/* The input's next line, without the blanks around it. NULL at the end, and on failure. */
static char *next_line(reading *r, gb_input *input) {
    size_t size = gb_label_line(input);
    r->text.count = 0;
    char *text = size > 0 ? gb_array_add(&r->text, 1, size + 1, input->error) : NULL;
    if (!text)
        return NULL;
    memcpy(text, gb_input_next(input), size);
    input->position += size;
    while (size > 0 && strchr(BLANKS, text[size - 1]))
        size--;
    text[size] = '\0';
    return text + strspn(text, BLANKS);
}

/* ---- The classes' names ---- */

/* Beside the labels, or in a folder above them, up to the one that holds what the user named. */
static bool find_names(const gb_label_file *file, char path[GB_PATH_MAX]) {
    int levels = 1;
    for (const char *c = file->folder ? file->path + strlen(file->folder) + 1 : ""; *c; c++)
        levels += *c == '/';
    int length = snprintf(path, GB_PATH_MAX, "%.*s", gb_folder_length(file->path), file->path);
    for (; levels >= 0 && length < GB_PATH_MAX - 16; levels--, length += sprintf(path + length, "../")) {
        sprintf(path + length, "classes.txt");
        if (gb_look_at(path).kind == GB_REGULAR_FILE)
            return true;
    }
    return false;
}

static bool read_names(reading *r) {
    char path[GB_PATH_MAX];
    if (r->file->labels->class_count == 0 || !find_names(r->file, path))
        return true;
    gb_error error = {0};
    gb_input input;
    if (gb_input_open(&input, path, &error)) {
        gb_skip_byte_order_mark(&input);
        for (const char *name; (name = next_line(r, &input));)
            gb_array_append(&r->wanted, &(bool){gb_mention_class(r->file->labels, name)}, sizeof(bool), 1,
                            &error);
    }
    gb_input_close(&input);
    return !error.status || gb_fail(&r->file->error, error.status, "its classes.txt: %s", error.text);
}

static bool has_wanted_class(reading *r, const char *word) {
    double number;
    if (!gb_label_number(r->file, word, "the class", &number))
        return false;
    if (number < 0 || number != floor(number))
        return gb_fail_file(&r->file->error, "the class is %s, and has to be a whole number", word);
    char plain[32];
    snprintf(plain, sizeof plain, "%.0f", number);
    if (r->wanted.count > 0 && (size_t)number >= r->wanted.count)
        return gb_fail_file(&r->file->error, "classes.txt has no name for the class %s", plain);
    if (gb_has_wanted_class(r->file, (const char *[]){plain, NULL}))
        return true;
    if (r->wanted.count > 0)
        return ((const bool *)r->wanted.items)[(size_t)number];
    gb_may_lack_name(r->file, plain);
    return false;
}

/* ---- The lines ---- */

/* Shares are below 2, so a comma can only be a decimal one. */
static bool split(reading *r, char *line) {
    r->words.count = 0;
    for (char *comma; (comma = strchr(line, ','));)
        *comma = '.';
    while (*line && *line != '#') {
        if (!gb_array_append(&r->words, &line, sizeof line, 1, &r->file->error))
            return false;
        line += strcspn(line, BLANKS);
        if (*line)
            *line++ = '\0';
        line += strspn(line, BLANKS);
    }
    return true;
}

static bool read_point(gb_label_file *file, char *const *words, gpublur_point *point) {
    if (!gb_label_number(file, words[0], "a coordinate", &point->x) ||
        !gb_label_number(file, words[1], "a coordinate", &point->y))
        return false;
    return fmax(fabs(point->x), fabs(point->y)) < 2 ||
           gb_fail_file(&file->error,
                        "%.20s %.20s are not shares of the picture, as YOLO's boxes and polygons have; for "
                        "pixels, write a CSV with a header",
                        words[0], words[1]);
}

static bool set_shape(gb_label_file *file, gb_label *label, char *const *words, size_t count) {
    gpublur_point a, b;
    if (count <= BOX_WORDS + 1)
        return read_point(file, words + 1, &a) && read_point(file, words + 3, &b) &&
               gb_set_box(file, label, (gpublur_point){a.x - b.x / 2, a.y - b.y / 2}, b);
    if (gb_may_be_more_than_a_box(words + 1, count - 1))
        return gb_fail_file(&file->error,
                            "it could be a polygon, or a box with keypoints or a track's number; keep only a "
                            "box's first %d numbers",
                            BOX_WORDS);
    for (size_t i = 1; i + 1 < count; i += 2)
        if (!read_point(file, words + i, &a) || !gb_add_point(file, a))
            return false;
    return gb_set_polygon(file, label);
}

static bool read_line(reading *r) {
    gb_label_file *file = r->file;
    char *const *words = r->words.items;
    const size_t count = r->words.count;
    if (count < BOX_WORDS)
        return count == 0 || gb_fail_file(&file->error, "it has %zu numbers, and a class and a box are %d",
                                          count, BOX_WORDS);
    if (!has_wanted_class(r, words[0]) ||
        !gb_has_wanted_score(file, count % 2 == 0 ? words[count - 1] : NULL))
        return !file->error.status;
    gb_label label = gb_new_label(file);
    label.in_shares = true;
    return set_shape(file, &label, words, count) && gb_add_label(file, label);
}

bool gb_read_yolo(gb_label_file *file) {
    reading r = {.file = file};
    bool read = gb_add_own_subject(file) && read_names(&r);
    for (char *line; read && (file->line++, line = next_line(&r, &file->input));)
        read = split(&r, line) && read_line(&r);
    free(r.text.items);
    free(r.words.items);
    free(r.wanted.items);
    return read;
}
