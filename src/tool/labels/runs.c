#include "tool/labels/runs.h"

#include <math.h>

#include "lib/internal.h"

enum {
    HEAD = 2, /* the height and the width */
    MAX_RUNS = 200000
};

static bool add_run(gb_label_file *file, gb_label *label, double length) {
    if (!(length >= 0 && length <= UINT32_MAX && length == floor(length)))
        return gb_fail_file(&file->error, "a run-length mask has a length of %g", length);
    if (label->count++ == MAX_RUNS)
        return gb_fail(&file->error, GPUBLUR_ERROR_LIMIT,
                       "a mask has more than the limit of %d runs; give it as an image, with --masks",
                       MAX_RUNS);
    return gb_array_append(&file->labels->runs, &(uint32_t){(uint32_t)length}, sizeof(uint32_t), 1,
                           &file->error);
}

/* Each character, less '0', has five bits of a signed number, the lowest first, and a sixth that says whether
 * more follow. From the fourth on, a number is the difference from the last but one. */
static bool add_packed_runs(gb_label_file *file, gb_label *label, const char *text) {
    while (*text) {
        double number = 0, place = 1;
        for (int digit = 0x20; digit & 0x20;) {
            digit = *text++ - '0';
            if (digit < 0 || digit >= 0x40)
                return gb_fail_file(&file->error, "a run-length mask's \"counts\" is damaged");
            number += place * (digit & 0x20 ? digit & 0x1f : (digit & 0xf) - (digit & 0x10));
            place *= 32;
        }
        const uint32_t *runs = (const uint32_t *)file->labels->runs.items + label->first;
        if (!add_run(file, label, number + (label->count > HEAD + 2 ? runs[label->count - 2] : 0)))
            return false;
    }
    return true;
}

static bool add_listed_runs(gb_label_file *file, gb_label *label, const gb_json *list) {
    GB_FOR_EACH_MEMBER (member, list) {
        char *end = NULL;
        const char *text = gb_json_text(member);
        const double length = text ? strtod(text, &end) : NAN;
        if (!add_run(file, label, end && !*end ? length : NAN))
            return false;
    }
    return true;
}

static bool add_rectangle(gb_array *points, uint64_t left, uint64_t right, uint64_t top, uint64_t bottom,
                          gb_error *error) {
    const double x[] = {(double)left, (double)right}, y[] = {(double)top, (double)bottom};
    const gpublur_point corners[] = {{x[0], y[0]}, {x[1], y[0]}, {x[1], y[1]}, {x[0], y[1]}, {NAN, NAN}};
    return gb_array_append(points, corners, sizeof *corners, GB_COUNT(corners), error);
}

/* The end of a column, then whole ones, then the start of one. */
static bool trace_run(gb_array *points, uint64_t first, uint64_t end, uint64_t height, gb_error *error) {
    while (first < end) {
        const uint64_t x = first / height, y = first % height,
                       columns = y == 0 && end - first >= height ? (end - first) / height : 1,
                       rows = gb_min_size(height - y, end - first);
        if (!add_rectangle(points, x, x + columns, y, y + rows, error))
            return false;
        first += columns * rows;
    }
    return true;
}

bool gb_trace_runs(gb_array *points, const uint32_t *runs, size_t count, gb_error *error) {
    uint64_t position = 0;
    for (size_t i = HEAD; i < count; position += runs[i++])
        if (i % 2 == 1 && !trace_run(points, position, position + runs[i], runs[0], error))
            return false;
    return true;
}

static bool find_box(gb_label_file *file, gb_label *label) {
    const uint32_t *runs = (const uint32_t *)file->labels->runs.items + label->first;
    uint64_t sum = 0;
    for (size_t i = HEAD; i < label->count; i++)
        sum += runs[i];
    if (sum != (uint64_t)runs[0] * runs[1])
        return gb_fail_file(&file->error, "a run-length mask's \"counts\" do not add up to its \"size\"");
    gb_array points = {0};
    const bool traced = gb_trace_runs(&points, runs, label->count, &file->error);
    label->box = gb_polygon_bounds(&(gpublur_polygon){points.items, points.count, .scale = 1});
    free(points.items);
    return traced;
}

bool gb_set_runs(gb_label_file *file, gb_label *label, const gb_json *mask) {
    const gb_json *counts = gb_json_member(mask, "counts");
    double size[2];
    label->outline = GB_RUNS;
    label->first = file->labels->runs.count;
    return gb_json_numbers(file, gb_json_member(mask, "size"), "a run-length mask's \"size\"", size, 2) &&
           add_run(file, label, size[0]) && add_run(file, label, size[1]) &&
           (gb_json_text(counts) ? add_packed_runs(file, label, gb_json_text(counts))
                                 : add_listed_runs(file, label, counts)) &&
           find_box(file, label);
}
