#include "lib/selection/selection.h"

#include <stdlib.h>
#include <string.h>

#include "lib/filters/coverage.h"
#include "lib/filters/filters.h"
#include "lib/selection/coverage.h"

/* Not clipped. */
static gb_span touched(double start, double size) {
    const int first = (int)floor(start + GB_SLACK);
    return (gb_span){first, gb_max((int)ceil(start + size - GB_SLACK), first + 1)};
}

static gb_shape shape_of(gpublur_region region, const gpublur_polygon *polygon) {
    return (gb_shape){{touched(region.x, region.width), touched(region.y, region.height)},
                      region.scale > 0 ? region.scale : 1,
                      .polygon = polygon};
}

/* With its soft border. */
static void continue_across_seam(gb_selection *selection, gb_shape *shape) {
    const int border = (int)selection->feather, width = selection->width;
    const bool leaves[] = {shape->box.columns.first - border<0, shape->box.columns.end + border> width};
    shape->crosses_seam = leaves[0] || leaves[1];
    for (int side = 0; side < 2; side++) {
        gb_shape copy = *shape;
        copy.shift = side ? -width : width;
        copy.box.columns = (gb_span){copy.box.columns.first + copy.shift, copy.box.columns.end + copy.shift};
        if (leaves[side])
            selection->shapes[selection->shape_count++] = copy;
    }
}

bool gb_selection_open(gb_selection *selection, const gpublur_selection *given, const gpublur_image *mask,
                       int width, int height, gb_error *error) {
    const size_t count = given->region_count + given->polygon_count;
    *selection = (gb_selection){
        .width = width,
        .height = height,
        .shapes = calloc((given->flags & GPUBLUR_PANORAMA ? 3 : 1) * count + 1, sizeof(gb_shape)),
        .mask = mask ? *mask : (gpublur_image){0},
        .feather = given->feather,
        .guard = (int)given->guard,
        .ellipses = given->flags & GPUBLUR_ELLIPSES,
        .inverted = given->flags & GPUBLUR_INVERT};
    if (!selection->shapes)
        return gb_fail_memory(error);
    for (size_t i = 0; i < given->region_count; i++)
        selection->shapes[selection->shape_count++] = shape_of(given->regions[i], NULL);
    for (size_t i = 0; i < given->polygon_count; i++)
        selection->shapes[selection->shape_count++] =
            shape_of(gb_polygon_bounds(&given->polygons[i]), &given->polygons[i]);
    for (size_t i = 0; given->flags & GPUBLUR_PANORAMA && i < count; i++)
        continue_across_seam(selection, &selection->shapes[i]);
    return true;
}

void gb_selection_close(gb_selection *selection) {
    free(selection->shapes);
    selection->shapes = NULL;
}

bool gb_can_select_in_place(int kind, double feather) {
    return gb_filter_kind_of(kind)->is_mean || (kind == GPUBLUR_REDACT && feather < 1);
}

static bool comes_within(gb_rectangle box, int border, gb_rectangle area) {
    return box.rows.first - border < area.rows.end && box.rows.end + border > area.rows.first &&
           box.columns.first - border < area.columns.end && box.columns.end + border > area.columns.first;
}

bool gb_region_touches(const gpublur_region *region, int width, int height) {
    return comes_within(shape_of(*region, NULL).box, 0, (gb_rectangle){{0, width}, {0, height}});
}

static gb_span grow_span(gb_span span, int by, int size) {
    return (gb_span){gb_max(span.first - by, 0), gb_min(span.end + by, size)};
}

gb_rectangle gb_grow_rectangle(gb_rectangle area, int by_x, int by_y, const gb_selection *within) {
    return (gb_rectangle){grow_span(area.columns, by_x, within->width),
                          grow_span(area.rows, by_y, within->height)};
}

gb_selection gb_selection_near(const gb_selection *selection, gb_rectangle area, gb_shape *room) {
    const int border = (int)selection->feather;
    gb_selection near = *selection;
    near.shapes = room;
    near.shape_count = 0;
    for (int i = 0; i < selection->shape_count; i++)
        if (comes_within(selection->shapes[i].box, border, area))
            room[near.shape_count++] = selection->shapes[i];
    return near;
}

/* ---- Coverage ---- */

/* To first order: how far the pixel is beyond the ellipse, in its own measure, over how fast that measure
 * grows. */
static double distance_from_ellipse(gb_rectangle box, int x, int y) {
    const double a = gb_span_size(box.columns) / 2.0, b = gb_span_size(box.rows) / 2.0;
    const double u = (x + 0.5 - box.columns.first - a) / a, v = (y + 0.5 - box.rows.first - b) / b,
                 size = sqrt(u * u + v * v);
    return size <= 1 ? 0
                     : fmax((size - 1) * size / sqrt(u * u / (a * a) + v * v / (b * b)),
                            gb_distance_from_box(box, x, y));
}

/* Pixels of the row that are surely inside a region. If there are none, the span is at its middle. */
static gb_span core_of(gb_rectangle box, bool is_ellipse, int y) {
    const int width = gb_span_size(box.columns), middle = box.columns.first + width / 2;
    if (y < box.rows.first || y >= box.rows.end)
        return (gb_span){middle, middle};
    if (!is_ellipse)
        return box.columns;
    const double v = 2 * (y + 0.5 - box.rows.first) / gb_span_size(box.rows) - 1;
    const int half = gb_max((int)(sqrt(1 - v * v) * width / 2) - 1, 0);
    return (gb_span){middle - half, middle + half};
}

static bool reaches(const gb_shape *shape, const gb_covered_row *row) {
    return comes_within(shape->box, (int)row->feather, (gb_rectangle){row->columns, {row->y, row->y + 1}});
}

static void cover_with_core(const gb_covered_row *row, const gb_shape *shape, bool is_ellipse) {
    const gb_span core = core_of(shape->box, is_ellipse, row->y);
    const int end = gb_min(core.end, row->columns.end) - row->columns.first;
    for (int x = gb_max(core.first - row->columns.first, 0); x < end; x++)
        row->coverage[x] = 1;
}

/* The row first notes where cores begin and end, so that regions which overlap cost no more than their union.
 */
static void cover_with_cores(const gb_covered_row *row, const gb_selection *selection) {
    const int width = gb_span_size(row->columns);
    for (const gb_shape *shape = selection->shapes; shape < selection->shapes + selection->shape_count;
         shape++) {
        if (shape->polygon || !reaches(shape, row))
            continue;
        const gb_span core = core_of(shape->box, selection->ellipses, row->y);
        if (core.first < row->columns.end)
            row->coverage[gb_max(core.first - row->columns.first, 0)] += 1;
        if (core.end < row->columns.end)
            row->coverage[gb_max(core.end - row->columns.first, 0)] -= 1;
    }
    for (int x = 0, depth = 0; x < width; x++) {
        depth += (int)row->coverage[x];
        row->coverage[x] = depth > 0 ? 1 : 0;
    }
}

/* Outwards from the core, until the coverage ends. */
static void cover_with_rim(const gb_covered_row *row, gb_rectangle box, bool is_ellipse) {
    double (*const distance)(gb_rectangle, int, int) =
        is_ellipse ? distance_from_ellipse : gb_distance_from_box;
    const gb_span core = core_of(box, is_ellipse, row->y);
    int x = gb_min(core.first, row->columns.end) - 1;
    while (x >= row->columns.first && gb_cover_at_distance(row, x, distance(box, x, row->y)))
        x--;
    x = gb_max(core.end, row->columns.first);
    while (x < row->columns.end && gb_cover_at_distance(row, x, distance(box, x, row->y)))
        x++;
}

static void cover_with_shapes(const gb_covered_row *row, const gb_selection *selection) {
    memset(row->coverage, 0, (size_t)gb_span_size(row->columns) * sizeof *row->coverage);
    if (selection->shape_count == 1 && !selection->shapes->polygon)
        cover_with_core(row, selection->shapes, selection->ellipses);
    else
        cover_with_cores(row, selection);
    for (const gb_shape *shape = selection->shapes; shape < selection->shapes + selection->shape_count;
         shape++) {
        if (shape->polygon && reaches(shape, row))
            gb_cover_with_polygon(row, shape);
        else if ((selection->ellipses || row->feather >= 1) && reaches(shape, row))
            cover_with_rim(row, shape->box, selection->ellipses);
    }
}

static void cover_with_mask(float *coverage, const gpublur_image *mask, gb_span columns, int y) {
    const void *row = (const unsigned char *)mask->pixels + (size_t)y * mask->stride;
    for (int x = columns.first; x < columns.end; x++) {
        const float sample = mask->type == GPUBLUR_U8    ? (float)((const uint8_t *)row)[x]
                             : mask->type == GPUBLUR_U16 ? (float)((const uint16_t *)row)[x]
                                                         : ((const float *)row)[x];
        *coverage++ = gb_coverage_of(sample, (float)mask->max_value);
    }
}

void gb_cover_row(float *coverage, const gb_selection *selection, gb_span columns, int y) {
    if (selection->mask.pixels)
        cover_with_mask(coverage, &selection->mask, columns, y);
    else
        cover_with_shapes(&(gb_covered_row){coverage, columns, y, selection->feather}, selection);
    for (int x = 0; selection->inverted && x < gb_span_size(columns); x++)
        coverage[x] = 1 - coverage[x];
}
