#include "tool/labels/rows.h"

#include <math.h>
#include <stdio.h>

#include "tool/formats/table.h"
#include "tool/io/paths.h"

#define DIGITS "0123456789"

/* ---- Numbers ---- */

static bool may_group_thousands(const char *text, const char *mark) {
    const char *digits = text + (*text == '-');
    return *digits != '0' && mark - digits >= 1 && mark - digits <= 3 && strspn(mark + 1, DIGITS) == 3 &&
           !mark[4];
}

static void note_mark(gb_rows_read *r, gb_mark *seen, const char *text, const char *mark, const char *what) {
    if (!may_group_thousands(text, mark)) {
        seen->is_decimal = true;
    } else if (seen->unclear_line == 0) {
        seen->unclear_line = r->file->line;
        gb_error_set(&seen->unclear, GPUBLUR_ERROR_INVALID,
                     "%s is \"%s\", where the %s could mark a fraction or thousands; write it with other "
                     "than three decimals, or with no mark",
                     what, text, *mark == '.' ? "point" : "comma");
    }
}

/* Where semicolons separate, the point may group thousands; where commas do not, they may be decimal. */
static const char *plain_number(gb_rows_read *r, const char *cell, const char *what, char text[64]) {
    if (snprintf(text, 64, "%s", cell) >= 64)
        return cell;
    char *comma = strchr(text, ','), *point = strchr(text, '.');
    if (point && !comma && r->separator == ';')
        note_mark(r, &r->point, text, point, what);
    if (comma && !point && r->separator != ',') {
        note_mark(r, &r->comma, text, comma, what);
        *comma = '.';
    }
    return text;
}

static bool read_number(gb_rows_read *r, const char *cell, const char *what, double *number) {
    char text[64];
    return gb_label_number(r->file, plain_number(r, cell, what, text), what, number);
}

/* For a column that only some jobs have a use for. -1 if it is not whole and at least 0. */
static int whole_number(const char *cell) {
    const size_t digits = strspn(cell, DIGITS);
    const bool is_whole =
        digits > 0 && digits < 10 &&
        (!cell[digits] || strcmp(cell + digits, ".0") == 0 || strcmp(cell + digits, ",0") == 0);
    return is_whole ? (int)strtol(cell, NULL, 10) : -1;
}

/* ---- The picture ---- */

/* Spreadsheets may add or leave out empty cells at the end. Others mean that the columns have slipped. */
static bool check_count(gb_rows_read *r, const gb_row *row) {
    for (size_t i = r->columns.count; i < row->count; i++)
        if (row->cells[i][0])
            return gb_fail_file(&r->file->error,
                                "it has %zu cells, and the header has %zu; quote any that hold the separator",
                                row->count, r->columns.count);
    return true;
}

/* Names under a heading that we do not know would send every box to every image. */
static bool check_no_stray_names(gb_label_file *file, const gb_row *row) {
    for (size_t i = 0; i < row->count; i++) {
        const char *extension = gb_extension_of(row->cells[i]);
        if (extension && gb_format_named(extension))
            return gb_fail_file(
                &file->error,
                "column %zu seems to name an image; call it \"file\" in the header, or remove it", i + 1);
    }
    return true;
}

/* With no names it is for every input, unless it is one of a folder's files. */
static bool choose_subject(gb_rows_read *r, const gb_row *row) {
    gb_label_file *file = r->file;
    const char *name = gb_cell(row, r->columns.file);
    const bool had_subject = r->has_subject;
    r->has_subject = true;
    if (r->columns.file == GB_NO_COLUMN)
        return check_no_stray_names(file, row) &&
               (had_subject ||
                (file->folder ? gb_add_own_subject(file) : gb_add_subject(file, "", GB_ANY_IMAGE)));
    if (!name[0])
        return gb_fail_file(&file->error, "the file's name is empty");
    return (had_subject && strcmp(gb_latest_subject(file)->name, name) == 0) ||
           gb_add_subject(file, name, r->columns.naming);
}

static void take_size(gb_rows_read *r, const gb_row *row, gpublur_region box) {
    const int width = whole_number(gb_cell(row, r->columns.size[0])),
              height = whole_number(gb_cell(row, r->columns.size[1]));
    const bool is_of_box =
        r->columns.size_may_be_box &&
        (r->columns.geometry == GB_POLYGON || (fabs(width - box.width) < 2 && fabs(height - box.height) < 2));
    if (width > 0 && height > 0 && !is_of_box) {
        gb_latest_subject(r->file)->width = width;
        gb_latest_subject(r->file)->height = height;
    }
}

/* ---- The shape ---- */

/* Up to the last that is not empty, since polygons differ in their number of points. */
static size_t count_coordinates(const gb_columns *columns, const gb_row *row) {
    size_t count = columns->number_count;
    while (count > 0 && !gb_cell(row, columns->numbers[count - 1])[0])
        count--;
    return count;
}

static bool read_point(gb_rows_read *r, const gb_row *row, size_t index, gpublur_point *point) {
    static const char *const names[][GB_BOX_NUMBERS] = {[GB_CORNER_AND_SIZE] = {"x", "y", "w", "h"},
                                                        [GB_CENTRE_AND_SIZE] = {"cx", "cy", "w", "h"},
                                                        [GB_CORNERS] = {"x1", "y1", "x2", "y2"},
                                                        [GB_POLYGON] = {"an x", "a y", "an x", "a y"}};
    const char *const *name = &names[r->columns.geometry][index % GB_BOX_NUMBERS];
    return read_number(r, gb_cell(row, r->columns.numbers[index]), name[0], &point->x) &&
           read_number(r, gb_cell(row, r->columns.numbers[index + 1]), name[1], &point->y);
}

static bool set_polygon(gb_rows_read *r, const gb_row *row, gb_label *label) {
    for (size_t i = 0, count = count_coordinates(&r->columns, row); i < count; i += 2) {
        gpublur_point point;
        if (!read_point(r, row, i, &point) || !gb_add_point(r->file, point))
            return false;
    }
    return gb_set_polygon(r->file, label);
}

static bool set_box(gb_rows_read *r, const gb_row *row, gb_label *label) {
    gpublur_point a, b;
    double degrees = 0;
    const char *angle = gb_cell(row, r->columns.angle);
    if (!read_point(r, row, 0, &a) || !read_point(r, row, 2, &b) ||
        (angle[0] && !read_number(r, angle, "the angle", &degrees)))
        return false;
    if (r->columns.geometry == GB_CORNERS)
        b = (gpublur_point){b.x - a.x, b.y - a.y};
    if (r->columns.geometry == GB_CENTRE_AND_SIZE)
        a = (gpublur_point){a.x - b.x / 2, a.y - b.y / 2};
    r->widest_angle = fmax(r->widest_angle, fabs(degrees));
    r->has_fractional_angle |= degrees != floor(degrees);
    return gb_set_box(r->file, label, a, b) && gb_turn_box(r->file, label, degrees);
}

static bool is_wanted(gb_rows_read *r, const gb_row *row) {
    const char *classes[GB_CLASS_COLUMNS + 1] = {0};
    for (int i = 0; i < GB_CLASS_COLUMNS; i++)
        classes[i] = gb_cell(row, r->columns.classes[i]);
    char score[64];
    return gb_has_wanted_class(r->file, classes) &&
           gb_has_wanted_score(r->file, plain_number(r, gb_cell(row, r->columns.score), "the score", score));
}

bool gb_read_row(gb_rows_read *read, const gb_row *row) {
    gb_label_file *file = read->file;
    if (!check_count(read, row) || !choose_subject(read, row) ||
        count_coordinates(&read->columns, row) == 0 || !is_wanted(read, row))
        return !file->error.status;
    gb_label label = gb_new_label(file);
    if (!(read->columns.geometry == GB_POLYGON ? set_polygon : set_box)(read, row, &label))
        return false;
    if (label.box.width > 0 && label.box.height > 0 && gb_looks_like_shares(label.box))
        return gb_fail_file(&file->error, GB_SHARES_REFUSAL);
    if (read->columns.frame != GB_NO_COLUMN) {
        const int frame = whole_number(gb_cell(row, read->columns.frame));
        label.frame = frame < 0 ? GB_UNCLEAR_FRAME : frame;
    }
    take_size(read, row, label.box);
    return gb_add_label(file, label);
}

/* One number whose mark can only be decimal settles all the others. */
bool gb_end_rows(gb_rows_read *read) {
    gb_label_file *file = read->file;
    for (const gb_mark *mark = &read->point; mark; mark = mark == &read->point ? &read->comma : NULL) {
        if (mark->unclear_line && !mark->is_decimal) {
            file->line = mark->unclear_line;
            return gb_fail_file(&file->error, "%s", mark->unclear.text);
        }
    }
    if (read->has_fractional_angle && read->widest_angle < 2 * M_PI)
        gb_label_warn(file, "the angles are all small enough to be radians, and are taken as degrees");
    return true;
}
