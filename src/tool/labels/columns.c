#include "tool/labels/columns.h"

#include <ctype.h>

#include "base/numbers.h"
#include "os/text.h"

/* Each list has bars around its names. */
#define X "|x|left|"
#define Y "|y|top|"
#define WIDTH "|w|width|"
#define HEIGHT "|h|height|"

/* The first set that a header has counts. */
static const struct set {
    gb_geometry geometry;
    const char *names[GB_BOX_NUMBERS];
} SETS[] = {{GB_CORNER_AND_SIZE, {X, Y, WIDTH, HEIGHT}},
            {GB_CORNERS, {"|x1|xmin|x_min|", "|y1|ymin|y_min|", "|x2|xmax|x_max|", "|y2|ymax|y_max|"}},
            {GB_CENTRE_AND_SIZE,
             {"|cx|x_center|center_x|xcenter|x_centre|centre_x|",
              "|cy|y_center|center_y|ycenter|y_centre|centre_y|", WIDTH, HEIGHT}},
            {GB_CORNERS, {"|left|", "|top|", "|right|", "|bottom|"}},
            {GB_CORNERS, {"|x0|", "|y0|", "|x1|", "|y1|"}}};

/* For these too, the first list that a header has a name of counts. */
static const char *const FILES[] = {"|file|", "|filename|file_name|path|image|",
                                    "|image_path|image_name|file_path|filepath|file name|image path|", NULL};
static const char *const FRAMES[] = {
    "|frame|", "|frame_id|frame_index|frame_idx|frame_number|frame_no|frame_num|", NULL};
static const char *const CLASSES[GB_CLASS_COLUMNS] = {"|class|", "|label|", "|class_id|category_id|",
                                                      "|class_name|category|name|"};
static const char SCORES[] = "|score|confidence|conf|";
static const char OTHER_GEOMETRY[] =
    "|angle|rotation|theta|radius|points|polygon|segmentation|contour|bbox|box|mask|right|bottom|";

/* NumPy begins a header with "# ". */
static const char *name_in(const gb_row *header, size_t column) {
    return header->cells[column] + strspn(header->cells[column], "# ");
}

static bool is_among(const char *name, const char *names) {
    const size_t length = strlen(name);
    for (; length > 0 && names[1]; names = strchr(names + 1, '|'))
        if (gb_compare_ignoring_case(names + 1, name, length) == 0 && names[1 + length] == '|')
            return true;
    return false;
}

static size_t find(const gb_row *header, const char *names, size_t from) {
    for (size_t column = from; column < header->count; column++)
        if (is_among(name_in(header, column), names))
            return column;
    return GB_NO_COLUMN;
}

static bool has(const gb_row *header, const char *names) {
    return find(header, names, 0) != GB_NO_COLUMN;
}

static bool find_only(gb_label_file *file, const gb_row *header, const char *names, size_t *column) {
    *column = find(header, names, 0);
    return find(header, names, *column + 1) == GB_NO_COLUMN ||
           gb_fail_file(&file->error, "more than one column could be \"%.*s\"; rename the others",
                        (int)strcspn(names + 1, "|"), names + 1);
}

static const char *first_found(const gb_row *header, const char *const *lists) {
    while (lists[1] && !has(header, lists[0]))
        lists++;
    return *lists;
}

/* ---- Coordinates ---- */

static bool has_set(const gb_row *header, const struct set *set) {
    return has(header, set->names[0]) && has(header, set->names[1]) && has(header, set->names[2]) &&
           has(header, set->names[3]);
}

static const struct set *first_set(const gb_row *header) {
    for (size_t i = 0; i < GB_COUNT(SETS); i++)
        if (has_set(header, &SETS[i]))
            return &SETS[i];
    return NULL;
}

bool gb_is_header(const gb_row *row) {
    return first_set(row) != NULL;
}

/* 2N for xN, and one more for yN. -1 for any other name. */
static long place_in_polygon(const char *name) {
    const int axis = tolower((unsigned char)name[0]) - 'x';
    if ((axis != 0 && axis != 1) || !isdigit((unsigned char)name[1]))
        return -1;
    char *end;
    const long number = strtol(name + 1, &end, 10);
    return !*end && number < GB_MAX_CELLS ? 2 * number + axis : -1;
}

static bool has_polygon(const gb_row *header) {
    return has(header, "|x1|") && has(header, "|x2|") && has(header, "|x0|x3|y3|x4|");
}

static bool take_polygon(gb_label_file *file, gb_columns *columns, const gb_row *header) {
    const long first = has(header, "|x0|") ? 0 : 2;
    size_t found = 0;
    columns->geometry = GB_POLYGON;
    for (size_t i = 0; i < GB_MAX_CELLS; i++)
        columns->numbers[i] = GB_NO_COLUMN;
    for (size_t column = 0; column < header->count; column++) {
        const long place = place_in_polygon(name_in(header, column)) - first;
        found += place >= 0;
        if (place >= 0 && place < GB_MAX_CELLS)
            columns->numbers[place] = column;
    }
    while (columns->number_count < found && columns->numbers[columns->number_count] != GB_NO_COLUMN)
        columns->number_count++;
    return (columns->number_count == found && found % 2 == 0) ||
           gb_fail_file(
               &file->error,
               "a polygon's columns must be x1,y1,x2,y2,x3,y3 and so on, each once and with none left out");
}

static bool take_coordinates(gb_label_file *file, gb_columns *columns, const gb_row *header) {
    const struct set *set = first_set(header);
    if (has_set(header, &SETS[0]) && has_set(header, &SETS[1]))
        return gb_fail_file(&file->error, "the header has both x,y,w,h and x1,y1,x2,y2; remove one set");
    if (set->geometry == GB_CORNERS && has_polygon(header))
        return !has(header, "|xmin|x_min|")
                   ? take_polygon(file, columns, header)
                   : gb_fail_file(&file->error, "the header has both a box and a polygon; remove one set");
    if (file->labels->options.from_centres && has(header, "|left|top|") &&
        set->geometry == GB_CORNER_AND_SIZE)
        return gb_fail_file(&file->error,
                            "left and top are a corner, but --box-origin says that they are a centre");
    columns->geometry = set->geometry == GB_CORNER_AND_SIZE && file->labels->options.from_centres
                            ? GB_CENTRE_AND_SIZE
                            : set->geometry;
    for (; columns->number_count < GB_BOX_NUMBERS; columns->number_count++)
        if (!find_only(file, header, set->names[columns->number_count],
                       &columns->numbers[columns->number_count]))
            return false;
    return columns->geometry != GB_CENTRE_AND_SIZE || find_only(file, header, "|angle|", &columns->angle);
}

/* ---- The rest ---- */

/* Beside corners, a width and a height are often the image's. */
static void find_size(gb_columns *columns, const gb_row *header) {
    columns->size[0] = find(header, "|image_width|img_width|", 0);
    columns->size[1] = find(header, "|image_height|img_height|", 0);
    columns->size_may_be_box = columns->size[0] == GB_NO_COLUMN && columns->geometry >= GB_CORNERS;
    if (columns->size_may_be_box) {
        columns->size[0] = find(header, "|width|", 0);
        columns->size[1] = find(header, "|height|", 0);
    }
}

static bool is_coordinate(const gb_columns *columns, size_t column) {
    for (size_t i = 0; i < columns->number_count; i++)
        if (columns->numbers[i] == column)
            return true;
    return column == columns->angle;
}

static bool looks_like_geometry(const char *name) {
    bool does = is_among(name, OTHER_GEOMETRY) || place_in_polygon(name) >= 0;
    for (size_t i = 0; i < GB_COUNT(SETS) * GB_BOX_NUMBERS; i++)
        does |= is_among(name, SETS[i / GB_BOX_NUMBERS].names[i % GB_BOX_NUMBERS]);
    return does && !is_among(name, WIDTH) && !is_among(name, HEIGHT);
}

static void warn_of_ignored(gb_label_file *file, const gb_columns *columns, const gb_row *header) {
    for (size_t column = 0; column < header->count; column++) {
        const char *name = name_in(header, column);
        if (is_coordinate(columns, column) || !looks_like_geometry(name))
            continue;
        file->caveat = "a column that looks like geometry is ignored";
        if (is_among(name, "|angle|"))
            gb_label_warn(
                file,
                "the column \"angle\" is ignored, since the pivot is unknown; it counts beside cx,cy,w,h");
        else
            gb_label_warn(file, "the column \"%.40s\" looks like geometry, and is ignored", name);
    }
}

bool gb_read_header(gb_label_file *file, gb_columns *columns, const gb_row *row) {
    columns->count = row->count;
    columns->angle = columns->score = GB_NO_COLUMN;
    columns->frame = find(row, first_found(row, FRAMES), 0);
    for (int i = 0; i < GB_CLASS_COLUMNS; i++)
        columns->classes[i] = find(row, CLASSES[i], 0);
    if (!take_coordinates(file, columns, row) ||
        !find_only(file, row, first_found(row, FILES), &columns->file) ||
        (file->labels->options.has_min_score && !find_only(file, row, SCORES, &columns->score)))
        return false;
    /* Of one image, such a column need not fit the name. */
    columns->naming =
        columns->file == GB_NO_COLUMN && file->labels->options.is_for_many ? GB_BY_ID : GB_BY_PATH;
    if (columns->naming == GB_BY_ID)
        columns->file = find(row, "|image_id|imageid|img_id|stem|", 0);
    find_size(columns, row);
    warn_of_ignored(file, columns, row);
    return true;
}
