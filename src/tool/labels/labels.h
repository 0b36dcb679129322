/* What label files say: which pictures they are about, and the regions in each. */
#ifndef GB_TOOL_LABELS_LABELS_H
#define GB_TOOL_LABELS_LABELS_H

#include "base/array.h"

enum {
    GB_UNCLEAR_FRAME = -2, /* an error in anything but a still image */
    GB_EVERY_FRAME = -1,
    GB_MAX_CLASSES = 256,
    GB_MAX_LABEL_WARNINGS = 8
};

typedef enum gb_outline {
    GB_NO_OUTLINE,
    GB_POINTS, /* of a gpublur_polygon */
    GB_RUNS /* COCO's: a height, a width, and lengths down the columns that are outside and inside in turn */
} gb_outline;

typedef struct gb_label {
    gpublur_region box; /* as the picture is displayed */
    const char *file;   /* NULL if it is from the command line */
    size_t first;       /* of its points or runs */
    uint32_t count, line;
    uint32_t before; /* its subject's previous label, counted from 1 */
    int32_t frame;
    gb_outline outline;
    bool in_shares; /* of the picture's width and height */
} gb_label;

typedef enum gb_naming_kind {
    GB_ANY_IMAGE,
    GB_BY_PATH,
    GB_BY_STEM, /* a path without its extension */
    GB_BY_ID    /* either of those, or the number that a stem spells */
} gb_naming_kind;

/* A picture that labels are about. Several may turn out to be the same input. */
typedef struct gb_subject {
    uint64_t identity; /* of that input, once it is known */
    char *name;
    const char *file;
    gb_naming_kind naming;
    uint32_t line;
    int width, height;       /* 0 if they are not stated */
    uint32_t last;           /* label, counted from 1 */
    const char *caveat;      /* what was warned of in its labels, for the report; or NULL */
    bool is_loosely_matched; /* by the end of the input's path */
} gb_subject;

typedef enum gb_label_shape {
    GB_AS_LABELLED,
    GB_RECTANGLES,
    GB_ELLIPSES,
    GB_OUTLINES
} gb_label_shape;

typedef struct gb_label_options {
    const char *classes; /* with commas between; NULL: all */
    double min_score;
    bool has_min_score;
    bool from_centres; /* a CSV's x and y */
    bool is_for_many;  /* images, so that a file about one picture has to say which by its name */
    gb_label_shape shape;
    uint64_t max_memory;
} gb_label_options;

/* A class that was asked for. */
typedef struct gb_class {
    uint64_t hash;
    const char *name;
    int length;
    bool is_mentioned;
} gb_class;

/* The first of its kind, and how many there were. */
typedef struct gb_label_warning {
    const char *kind, *file;
    gb_error message;
    size_t count;
} gb_label_warning;

typedef struct gb_labels {
    gb_label_options options;
    gb_array labels, subjects;
    gb_array points, runs; /* gpublur_point, and uint32_t */
    gb_array paths;        /* of the files, which the rest points to */
    size_t text_bytes;
    gb_class classes[GB_MAX_CLASSES];
    int class_count;
    bool asks_by_name; /* for some class */
    gb_label_warning warnings[GB_MAX_LABEL_WARNINGS];
    const char *last_file; /* that was opened, and so the one at fault */
} gb_labels;

/* These two add to labels that have only their options set. Free the labels even if they fail. */

/* A file of any format, or a folder of them. "-" is standard input. */
bool gb_labels_read(gb_labels *labels, const char *path, gb_error *error);

/* A subject for each image in a folder of masks, whose file is that mask. */
bool gb_labels_list_masks(gb_labels *labels, const char *folder, gb_error *error);

void gb_labels_free(gb_labels *labels);
size_t gb_labels_memory(const gb_labels *labels);

static inline gb_subject *gb_subject_at(const gb_labels *labels, size_t index) {
    return (gb_subject *)labels->subjects.items + index;
}

/* By a number that counts from 1; NULL for 0. */
static inline gb_label *gb_label_numbered(const gb_labels *labels, size_t number) {
    return number ? (gb_label *)labels->labels.items + (number - 1) : NULL;
}

#endif
