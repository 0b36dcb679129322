#include "tool/labels/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "os/text.h"
#include "tool/formats/writer.h"
#include "tool/io/paths.h"

#define DIGITS "0123456789"

enum {
    SIZE_COLUMNS = 0,
    CORNER_COLUMNS = GB_BOX_NUMBERS,
    FILE_COLUMN = 2 * GB_BOX_NUMBERS,
    OTHER_FILE_COLUMN, /* counts only if there is no "file" */
    MEANINGS
};

static const char *const NAMES[MEANINGS][6] = {{"x", "left"},
                                               {"y", "top"},
                                               {"w", "width"},
                                               {"h", "height"},
                                               {"x1", "xmin", "x_min"},
                                               {"y1", "ymin", "y_min"},
                                               {"x2", "xmax", "x_max"},
                                               {"y2", "ymax", "y_max"},
                                               {"file"},
                                               {"filename", "file_name", "path", "image"}};

typedef struct sightings {
    size_t column[MEANINGS];
    int times[MEANINGS];
} sightings;

static sightings find_names(char *const *cells, size_t count) {
    sightings seen = {0};
    for (size_t column = 0; column < count; column++) {
        for (int meaning = 0; meaning < MEANINGS; meaning++) {
            for (const char *const *name = NAMES[meaning]; *name; name++) {
                if (gb_same_ignoring_case(cells[column], *name)) {
                    seen.column[meaning] = column;
                    seen.times[meaning]++;
                }
            }
        }
    }
    return seen;
}

static bool has_all(const sightings *seen, int first) {
    return seen->times[first] && seen->times[first + 1] && seen->times[first + 2] && seen->times[first + 3];
}

static bool take_column(size_t *column, const sightings *seen, int meaning, gb_error *error) {
    *column = seen->column[meaning];
    return seen->times[meaning] == 1 ||
           gb_fail_file(error, "more than one column could be \"%s\"; rename the others", NAMES[meaning][0]);
}

/* Beside corners, a width and a height alone are often the image's. */
bool gb_columns_from_header(gb_columns *columns, char *const *cells, size_t count, gb_error *error) {
    const sightings seen = find_names(cells, count);
    columns->count = count;
    columns->are_corners = has_all(&seen, CORNER_COLUMNS);
    if (columns->are_corners == has_all(&seen, SIZE_COLUMNS))
        return gb_fail_file(
            error, columns->are_corners
                       ? "the header has both x,y,w,h and x1,y1,x2,y2; remove one set"
                       : "the header must name the columns x,y,w,h or x1,y1,x2,y2, and perhaps file");
    for (int i = 0; i < GB_BOX_NUMBERS; i++)
        if (!take_column(&columns->numbers[i], &seen,
                         (columns->are_corners ? CORNER_COLUMNS : SIZE_COLUMNS) + i, error))
            return false;
    const int file = seen.times[FILE_COLUMN] ? FILE_COLUMN : OTHER_FILE_COLUMN;
    columns->has_file = seen.times[file] > 0;
    return !columns->has_file || take_column(&columns->file, &seen, file, error);
}

static bool may_group_thousands(const char *text, const char *comma) {
    const char *digits = text + (*text == '-');
    return *digits != '0' && comma - digits >= 1 && comma - digits <= 3 && strspn(comma + 1, DIGITS) == 3 &&
           !comma[4];
}

static bool parse_number(double *number, const char *cell, const char *name, bool decimal_commas,
                         gb_error *error) {
    char text[64] = "", *end;
    const size_t length = strlen(cell);
    if (length < sizeof text && strspn(cell, DIGITS "+-.,eE") == length)
        memcpy(text, cell, length);
    if (length == 0)
        return gb_fail_file(error, "%s is empty; an image without a box needs no row", name);
    char *comma = strchr(text, ',');
    if (comma && may_group_thousands(text, comma))
        return gb_fail_file(error,
                            "%s is \"%s\", where the comma could mark a fraction or thousands; write it with "
                            "a point, or without",
                            name, text);
    if (comma && decimal_commas)
        *comma = '.';
    *number = strtod(text, &end);
    if (end == text || *end)
        return gb_fail_file(error, "%s is \"%.40s\", which is not a number", name, cell);
    return fabs(*number) <= GPUBLUR_MAX_SIDE ||
           gb_fail_file(error, "%s is %.40s, which is beyond any picture", name, cell);
}

/* Spreadsheets may add or leave out empty cells at the end. Others mean that the columns have slipped. */
static bool check_count(const gb_columns *columns, char *const *cells, size_t count, gb_error *error) {
    for (size_t i = columns->count; i < count; i++)
        if (cells[i][0])
            return gb_fail_file(error,
                                "it has %zu cells, and the header has %zu; quote any that hold the separator",
                                count, columns->count);
    return !columns->has_file || (columns->file < count && cells[columns->file][0]) ||
           gb_fail_file(error, "the file's name is empty");
}

/* Names under a heading that we do not know would send every box to every image. */
static bool check_no_stray_names(char *const *cells, size_t count, gb_error *error) {
    for (size_t i = 0; i < count; i++) {
        const char *extension = gb_extension_of(cells[i]);
        if (extension && gb_format_named(extension))
            return gb_fail_file(
                error, "column %zu seems to name an image; call it \"file\" in the header, or remove it",
                i + 1);
    }
    return true;
}

bool gb_region_from_cells(gpublur_region *region, const gb_columns *columns, char *const *cells, size_t count,
                          gb_error *error) {
    if (!check_count(columns, cells, count, error) ||
        !(columns->has_file || check_no_stray_names(cells, count, error)))
        return false;
    double numbers[GB_BOX_NUMBERS];
    bool all_small = true;
    for (int i = 0; i < GB_BOX_NUMBERS; i++) {
        const char *name = NAMES[(columns->are_corners ? CORNER_COLUMNS : SIZE_COLUMNS) + i][0];
        if (!parse_number(&numbers[i], columns->numbers[i] < count ? cells[columns->numbers[i]] : "", name,
                          columns->decimal_commas, error))
            return false;
        all_small &= fabs(numbers[i]) < 2; /* detectors overshoot the edge */
    }
    *region = (gpublur_region){numbers[0], numbers[1], numbers[2] - (columns->are_corners ? numbers[0] : 0),
                               numbers[3] - (columns->are_corners ? numbers[1] : 0), 1};
    if (region->width <= 0 || region->height <= 0)
        return gb_fail_file(error, columns->are_corners ? "x2 and y2 must be greater than x1 and y1"
                                                        : "the width and the height must be above 0");
    return !all_small || gb_fail_file(error, "the coordinates all lie between 0 and 1, so they look like "
                                             "shares of the picture; give them in pixels");
}
