#include "tool/labels/table.h"

#include <stdlib.h>
#include <string.h>

#include "tool/labels/columns.h"

void gb_box_table_free(gb_box_table *table) {
    for (size_t i = 0; i < table->count; i++)
        free(table->rows[i].file);
    free(table->rows);
}

#if GB_HAVE_CSV

#include <csv.h>

#include "os/text.h"

enum {
    MAX_LINE_BYTES = 1 << 20,
    MAX_CELLS = 4096
};

typedef struct reading {
    gb_box_table *table;
    gb_input *input;
    gb_error error; /* without the line */
    long long line, row_line;
    bool has_separator, has_header;
    gb_columns columns;
    char *cells[MAX_CELLS];
    size_t cell_count;
} reading;

static void take_cell(void *text, size_t size, void *argument) {
    reading *r = argument;
    if (r->cell_count == MAX_CELLS) {
        gb_error_set(&r->error, GPUBLUR_ERROR_LIMIT, "it has more than the limit of %d cells", MAX_CELLS);
        return;
    }
    char *cell = strndup(size ? text : "", size);
    if (cell)
        r->cells[r->cell_count++] = cell;
    else
        gb_fail_memory(&r->error);
}

static bool add_row(reading *r) {
    gb_box_table *table = r->table;
    if (table->count == table->capacity) {
        gb_box_row *larger = reallocarray(table->rows, 2 * table->capacity + 16, sizeof *larger);
        if (!larger)
            return gb_fail_memory(&r->error);
        table->rows = larger;
        table->capacity = 2 * table->capacity + 16;
    }
    gb_box_row *row = &table->rows[table->count];
    *row = (gb_box_row){.line = r->row_line};
    if (!gb_region_from_cells(&row->region, &r->columns, r->cells, r->cell_count, &r->error))
        return false;
    if (r->columns.has_file) {
        row->file = r->cells[r->columns.file];
        r->cells[r->columns.file] = NULL;
    }
    table->count++;
    return true;
}

static void drop_cells(reading *r) {
    while (r->cell_count > 0)
        free(r->cells[--r->cell_count]);
}

static void take_row(int terminator, void *argument) {
    (void)terminator;
    reading *r = argument;
    bool empty = true;
    for (size_t i = 0; i < r->cell_count; i++)
        empty &= r->cells[i][0] == '\0';
    if (!empty && !r->error.status && r->has_header)
        add_row(r);
    else if (!empty && !r->error.status)
        r->has_header = gb_columns_from_header(&r->columns, r->cells, r->cell_count, &r->error);
    drop_cells(r);
    if (!r->error.status)
        r->row_line = 0;
}

/* With its end, which is LF, CR LF or CR. 0 at the end of the file. */
static size_t next_line(reading *r) {
    size_t size = 0;
    while (gb_input_peek(r->input, size + 1) > size && size <= MAX_LINE_BYTES) {
        const unsigned char c = gb_input_next(r->input)[size++];
        if (c == '\0')
            gb_error_set(&r->error, GPUBLUR_ERROR_INVALID,
                         "it is not UTF-8 text; save it as \"CSV UTF-8\", not as UTF-16 or a workbook");
        if (c == '\n' || (c == '\r' && (gb_input_peek(r->input, size + 1) <= size ||
                                        gb_input_next(r->input)[size] != '\n')))
            break;
    }
    if (size > MAX_LINE_BYTES)
        gb_error_set(&r->error, GPUBLUR_ERROR_LIMIT, "it is longer than the limit of %d bytes",
                     MAX_LINE_BYTES);
    return size;
}

/* The commonest of the three outside quotes; 0 if there is none. */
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
    return counts[best] > 0 ? candidates[best] : '\0';
}

static int is_blank(unsigned char c) {
    return c == ' ';
}

/* libcsv is given a line at a time, so that a row knows its number. */
static void parse_line(reading *r, struct csv_parser *parser, const char *line, size_t size) {
    if (!r->has_header && !r->has_separator) {
        const char separator = find_separator(line, size);
        r->columns.decimal_commas = separator != ',';
        csv_set_delim(parser, separator ? (unsigned char)separator : ',');
        r->has_separator =
            size >= 4 && gb_compare_ignoring_case(line, "sep=", 4) == 0; /* Excel's way to name it */
        if (r->has_separator)
            return;
    }
    if (csv_parse(parser, line, size, take_cell, take_row, r) != size)
        gb_error_set(&r->error, GPUBLUR_ERROR_INVALID,
                     csv_error(parser) == CSV_EPARSE ? "a quote is out of place" : "out of memory");
}

static void parse_lines(reading *r, struct csv_parser *parser) {
    gb_input *input = r->input;
    if (gb_input_begins_with(input, "\xef\xbb\xbf", 3))
        input->position += 3;
    for (size_t size; !r->error.status; input->position += size) {
        r->line++;
        r->row_line = r->row_line ? r->row_line : r->line;
        size = next_line(r);
        if (size == 0)
            break;
        if (!r->error.status)
            parse_line(r, parser, (const char *)gb_input_next(input), size);
        if (r->has_separator && r->line == 1 && !r->error.status)
            r->row_line = 0;
    }
    if (!r->error.status && csv_fini(parser, take_cell, take_row, r) != 0)
        gb_error_set(&r->error, GPUBLUR_ERROR_INVALID, "a quote is never closed");
}

bool gb_box_table_read(gb_box_table *table, gb_input *input) {
    reading r = {.table = table, .input = input};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_space_func(&parser, is_blank);
    csv_set_blk_size(&parser, MAX_LINE_BYTES);
    parse_lines(&r, &parser);
    csv_free(&parser);
    drop_cells(&r);
    table->has_files = r.columns.has_file;
    if (r.error.status)
        return gb_fail(input->error, r.error.status, "line %lld: %s", r.row_line ? r.row_line : r.line,
                       r.error.text);
    return (r.has_header || gb_fail_file(input->error, "it is empty, and needs at least a header")) &&
           !input->error->status;
}

#else

bool gb_box_table_read(gb_box_table *table, gb_input *input) {
    (void)table;
    return gb_fail_file(input->error,
                        "cannot read CSV, since this build has no libcsv; give each box with --region");
}

#endif
