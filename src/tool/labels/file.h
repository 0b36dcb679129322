/* A label file while it is read. A format is a reader that uses these calls, and a row in table.c. */
#ifndef GB_TOOL_LABELS_FILE_H
#define GB_TOOL_LABELS_FILE_H

#include <math.h>

#include "os/libc.h"
#include "tool/io/input.h"
#include "tool/labels/labels.h"

enum {
    GB_MAX_LINE_BYTES = 1 << 20
};

typedef struct gb_label_file {
    gb_labels *labels;
    gb_input input; /* after any byte order mark */
    const char *path;
    const char *folder; /* that the user named, or NULL */
    uint32_t line;      /* of what is being read; 0 for the file as a whole */
    gb_error error;     /* without the line */
    const char *caveat; /* for every subject from now on */
    bool has_pixels;    /* a coordinate so far has been too large for a share of the picture */
} gb_label_file;

/* Whether the text, from its first character that is not blank, begins like such a file. It ends with a 0. */
bool gb_is_labelme(const char *start), gb_is_coco(const char *start), gb_is_voc(const char *start),
    gb_is_yolo(const char *start);
bool gb_read_labelme(gb_label_file *file), gb_read_coco(gb_label_file *file),
    gb_read_voc(gb_label_file *file), gb_read_yolo(gb_label_file *file), gb_read_csv(gb_label_file *file);

/* ---- Text ---- */

static inline void gb_skip_byte_order_mark(gb_input *input) {
    input->position += gb_input_begins_with(input, "\xef\xbb\xbf", 3) ? 3 : 0;
}

/* The size of the input's next line with its end, which is LF, CR LF or CR. 0 at the end, and on failure. */
size_t gb_label_line(gb_input *input);

/* A decimal number that is not beyond any picture. `what` is for the message. */
bool gb_label_number(gb_label_file *file, const char *text, const char *what, double *number);

/* Of those with one format, the first is kept. */
GB_PRINTF(2, 3) void gb_label_warn(gb_label_file *file, const char *format, ...);

/* ---- Pictures. The latest subject is the one that gb_add_label adds to. ---- */

bool gb_add_subject(gb_label_file *file, const char *name, gb_naming_kind naming);

/* For a file that is about one picture. */
bool gb_add_own_subject(gb_label_file *file);

static inline gb_subject *gb_latest_subject(const gb_label_file *file) {
    return gb_subject_at(file->labels, file->labels->subjects.count - 1);
}

/* Either may be NULL. Tools write 0 where they do not know. */
bool gb_state_size(gb_label_file *file, const char *width, const char *height);

/* Unless a label file is tied to its picture by name, the name that it states is a hint that it is another's.
 */
bool gb_state_name(gb_label_file *file, const char *name);

/* ---- Choosing ---- */

/* Notes that the labels mention a class, by name or number, and says whether --class asks for it. NULL is
 * none. */
bool gb_mention_class(gb_labels *labels, const char *name);

/* What --class and --min-score make of a region. The list ends with NULL. False also on failure. */
bool gb_has_wanted_class(gb_label_file *file, const char *const *classes);
bool gb_has_wanted_score(gb_label_file *file, const char *score);

/* For a class that is not wanted by its number, and has no name: fails if it might have been wanted by that.
 */
bool gb_may_lack_name(gb_label_file *file, const char *number);

/* ---- Shapes. Each sets a label's box and outline. ---- */

static inline gb_label gb_new_label(const gb_label_file *file) {
    return (gb_label){
        .file = file->path, .line = file->line, .frame = GB_EVERY_FRAME, .first = file->labels->points.count};
}

/* Detectors overshoot the edge. */
static inline bool gb_looks_like_shares(gpublur_region box) {
    return fmax(fmax(fabs(box.x), fabs(box.y)), fmax(box.width, box.height)) < 2;
}

#define GB_SHARES_REFUSAL                                                                                    \
    "the coordinates all lie between 0 and 1, so they look like shares of the picture; give them in pixels"

bool gb_set_box(gb_label_file *file, gb_label *label, gpublur_point corner, gpublur_point size);

/* Turns that box clockwise about its centre. */
bool gb_turn_box(gb_label_file *file, gb_label *label, double degrees);

bool gb_set_circle(gb_label_file *file, gb_label *label, gpublur_point centre, double radius);

/* Of the points that have been added since the label was made. */
bool gb_add_point(gb_label_file *file, gpublur_point point);
bool gb_set_polygon(gb_label_file *file, gb_label *label);

/* Keeps only the box around an outline, which has to be the latest. */
void gb_drop_outline(gb_labels *labels, gb_label *label);

/* ---- Keeping ---- */

/* One without an area is left out, with a warning. */
bool gb_add_label(gb_label_file *file, gb_label label);

/* The same in two steps, for a format that names its pictures later. The number is 0 if it was left out. */
bool gb_store_label(gb_label_file *file, gb_label label, uint32_t *number);
void gb_link_label(gb_labels *labels, gb_subject *subject, uint32_t number);

/* Fails if the labels and that much more would pass --max-memory. */
bool gb_labels_have_room(gb_label_file *file, size_t more);

#endif
