/* A CSV file as rows of cells, through libcsv. */
#include "os/libc.h"
#include "tool/labels/rows.h"

#if GB_HAVE_CSV

#include <csv.h>

#include "os/text.h"

#define NO_HEADER "the header must name the columns x,y,w,h or x1,y1,x2,y2 or cx,cy,w,h, and perhaps file"

typedef struct reading {
    gb_rows_read rows;
    gb_row row;
    struct csv_parser parser;
    bool is_within_row, has_separator, has_header;
    uint32_t first_line; /* that is not empty */
} reading;

static void take_cell(void *text, size_t size, void *argument) {
    reading *r = argument;
    gb_error *error = &r->rows.file->error;
    if (r->row.count == GB_MAX_CELLS) {
        gb_error_set(error, GPUBLUR_ERROR_LIMIT, "it has more than the limit of %d cells", GB_MAX_CELLS);
        return;
    }
    char *cell = strndup(size ? text : "", size);
    if (cell)
        r->row.cells[r->row.count++] = cell;
    else
        gb_fail_memory(error);
}

static void drop_cells(gb_row *row) {
    while (row->count > 0)
        free(row->cells[--row->count]);
}

static int count_numbers(const gb_row *row) {
    int count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += row->cells[i][0] && !row->cells[i][strspn(row->cells[i], "0123456789+-.,")];
    return count;
}

/* A title is passed over, but not a row that could hold a box. */
static void look_for_header(reading *r) {
    gb_label_file *file = r->rows.file;
    if (gb_is_header(&r->row))
        r->has_header = gb_read_header(file, &r->rows.columns, &r->row);
    else if (count_numbers(&r->row) >= GB_BOX_NUMBERS)
        gb_error_set(&file->error, GPUBLUR_ERROR_INVALID, "%s" NO_HEADER,
                     r->first_line < file->line ? "no line above is a header; " : "");
}

static void take_row(int terminator, void *argument) {
    (void)terminator;
    reading *r = argument;
    bool is_empty = true;
    for (size_t i = 0; i < r->row.count; i++)
        is_empty &= r->row.cells[i][0] == '\0';
    if (!is_empty && !r->rows.file->error.status) {
        r->first_line = r->first_line ? r->first_line : r->rows.file->line;
        if (r->has_header)
            gb_read_row(&r->rows, &r->row);
        else
            look_for_header(r);
    }
    drop_cells(&r->row);
    r->is_within_row = false;
}

/* The commonest of the three outside quotes. */
static char find_separator(const char *line, size_t size) {
    static const char candidates[] = ",;\t";
    size_t counts[sizeof candidates] = {0}, best = 0;
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        quoted ^= line[i] == '"';
        const char *found = quoted ? NULL : memchr(candidates, line[i], sizeof candidates - 1);
        if (found && ++counts[found - candidates] > counts[best])
            best = (size_t)(found - candidates);
    }
    return candidates[best];
}

static int is_blank(unsigned char c) {
    return c == ' ';
}

static void start_parser(reading *r) {
    csv_init(&r->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_space_func(&r->parser, is_blank);
    csv_set_blk_size(&r->parser, GB_MAX_LINE_BYTES);
}

/* libcsv is given a line at a time, so that a row knows its number. */
static void parse_line(reading *r, const char *line, size_t size) {
    gb_error *error = &r->rows.file->error;
    if (!r->has_header && !r->has_separator && !r->is_within_row) {
        r->rows.separator = find_separator(line, size);
        r->has_separator =
            size >= 4 && gb_compare_ignoring_case(line, "sep=", 4) == 0; /* Excel's way to name it */
        if (r->has_separator)
            return;
    }
    r->is_within_row = true;
    csv_set_delim(&r->parser, (unsigned char)r->rows.separator);
    if (csv_parse(&r->parser, line, size, take_cell, take_row, r) == size)
        return;
    if (csv_error(&r->parser) != CSV_EPARSE)
        gb_fail_memory(error);
    else if (r->has_header)
        gb_error_set(error, GPUBLUR_ERROR_INVALID, "a quote is out of place");
    /* A title is no CSV, and may have quotes anywhere. */
    drop_cells(&r->row);
    csv_free(&r->parser);
    start_parser(r);
    r->is_within_row = false;
}

static bool parse_lines(reading *r) {
    gb_label_file *file = r->rows.file;
    for (uint32_t line = 1; !file->error.status; line++) {
        file->line = r->is_within_row ? file->line : line;
        const size_t size = gb_label_line(&file->input);
        if (size == 0)
            break;
        parse_line(r, (const char *)gb_input_next(&file->input), size);
        file->input.position += size;
    }
    if (!file->error.status && csv_fini(&r->parser, take_cell, take_row, r) != 0)
        return gb_fail_file(&file->error, "a quote is never closed");
    if (file->error.status)
        return false;
    file->line = r->first_line;
    return r->has_header ||
           gb_fail_file(&file->error,
                        r->first_line ? NO_HEADER
                            "; or, if this is not CSV, it does not begin as JSON, XML or YOLO's text does"
                                      : "it is empty, and needs at least a header");
}

bool gb_read_csv(gb_label_file *file) {
    reading r = {.rows.file = file};
    start_parser(&r);
    const bool read = parse_lines(&r) && gb_end_rows(&r.rows);
    csv_free(&r.parser);
    drop_cells(&r.row);
    return read;
}

#else

bool gb_read_csv(gb_label_file *file) {
    return gb_fail_file(&file->error,
                        "cannot read CSV, since this build has no libcsv; give each box with --region");
}

#endif
