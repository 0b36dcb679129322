/* The shapes that label files give, as boxes and polygons. */
#include <math.h>

#include "lib/internal.h"
#include "tool/labels/file.h"

enum {
    MAX_POINTS = 1000000,
    ELLIPSE_POINTS = 96
};

bool gb_set_box(gb_label_file *file, gb_label *label, gpublur_point corner, gpublur_point size) {
    label->box = (gpublur_region){corner.x, corner.y, size.x, size.y, 1};
    return (size.x >= 0 && size.y >= 0) || gb_fail_file(&file->error,
                                                        "the box is %g by %g; its size cannot be below 0, "
                                                        "and x2 and y2 must be greater than x1 and y1",
                                                        size.x, size.y);
}

bool gb_add_point(gb_label_file *file, gpublur_point point) {
    return gb_array_append(&file->labels->points, &point, sizeof point, 1, &file->error);
}

void gb_drop_outline(gb_labels *labels, gb_label *label) {
    (label->outline == GB_RUNS ? &labels->runs : &labels->points)->count -= label->count;
    label->outline = GB_NO_OUTLINE;
    label->count = 0;
}

bool gb_set_polygon(gb_label_file *file, gb_label *label) {
    gb_labels *labels = file->labels;
    const size_t count = labels->points.count - label->first;
    if (count < 3 || count > MAX_POINTS)
        return gb_fail_file(&file->error, "a polygon has %zu points, and needs 3 to %d", count, MAX_POINTS);
    label->outline = GB_POINTS;
    label->count = (uint32_t)count;
    label->box = gb_polygon_bounds(
        &(gpublur_polygon){(gpublur_point *)labels->points.items + label->first, count, .scale = 1});
    if (labels->options.shape == GB_RECTANGLES)
        gb_drop_outline(labels, label);
    return true;
}

static gpublur_point direction(double degrees) {
    return (gpublur_point){gb_cos_degrees(degrees), gb_sin_degrees(degrees)};
}

/* The corners of a box, or a polygon just around the ellipse within it. */
static bool trace(gb_label_file *file, gb_label *label, bool is_ellipse, double degrees) {
    const gpublur_region box = label->box;
    const int count = is_ellipse ? ELLIPSE_POINTS : 4;
    const double step = 360.0 / count, outwards = 0.5 / direction(step / 2).x;
    const gpublur_point turn = direction(degrees);
    for (int i = 0; i < count; i++) {
        const gpublur_point unit = direction((i + 0.5) * step),
                            own = {unit.x * outwards * box.width, unit.y * outwards * box.height};
        if (!gb_add_point(file, (gpublur_point){box.x + box.width / 2 + own.x * turn.x - own.y * turn.y,
                                                box.y + box.height / 2 + own.x * turn.y + own.y * turn.x}))
            return false;
    }
    return gb_set_polygon(file, label);
}

bool gb_turn_box(gb_label_file *file, gb_label *label, double degrees) {
    return degrees == 0 || label->box.width == 0 || label->box.height == 0 ||
           trace(file, label, file->labels->options.shape == GB_ELLIPSES, degrees);
}

bool gb_set_circle(gb_label_file *file, gb_label *label, gpublur_point centre, double radius) {
    return gb_set_box(file, label, (gpublur_point){centre.x - radius, centre.y - radius},
                      (gpublur_point){2 * radius, 2 * radius}) &&
           trace(file, label, true, 0);
}
