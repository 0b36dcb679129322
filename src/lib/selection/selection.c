#include "lib/selection/selection.h"

#include <math.h>
#include <string.h>

#include "lib/filters/filters.h"

gb_selection gb_selection_of(const gpublur_selection *given, int width, int height) {
    return (gb_selection){.width = width,
                          .height = height,
                          .regions = given->regions,
                          .region_count = (int)given->region_count,
                          .feather = given->feather,
                          .guard = (int)given->guard,
                          .ellipses = given->flags & GPUBLUR_ELLIPSES,
                          .inverted = given->flags & GPUBLUR_INVERT};
}

/* Not clipped. A sum such as 0.1 + 9.9 is not to take one pixel more. */
static gb_span touched(double start, double size) {
    const double slack = 1e-6;
    const int first = (int)floor(start + slack);
    return (gb_span){first, gb_max((int)ceil(start + size - slack), first + 1)};
}

static gb_rectangle box_of(const gpublur_region *region) {
    return (gb_rectangle){touched(region->x, region->width), touched(region->y, region->height)};
}

bool gb_region_touches(const gpublur_region *region, int width, int height) {
    const gb_rectangle box = box_of(region);
    return box.columns.first < width && box.columns.end > 0 && box.rows.first < height && box.rows.end > 0;
}

static gb_span grow_span(gb_span span, int by, int size) {
    return (gb_span){gb_max(span.first - by, 0), gb_min(span.end + by, size)};
}

gb_rectangle gb_grow_rectangle(gb_rectangle area, int by_x, int by_y, const gb_selection *within) {
    return (gb_rectangle){grow_span(area.columns, by_x, within->width),
                          grow_span(area.rows, by_y, within->height)};
}

/* Outside the patch a mean sees zeros, and where edges repeat a single pixel, one of those stands for all.
 * Cells begin at the patch's own corner. */
gb_rectangle gb_patch_support(gb_rectangle area, const gb_request *request, const gb_selection *selection) {
    enum {
        FILL_BORDER = 4
    };
    const gb_filter_kind *kind = gb_filter_kind_of(request->kind);
    const bool repeats_one = request->passes <= 1 && (request->edge == GB_CLAMP || request->edge == GB_ZERO);
    if (!kind->plan || (kind->is_mean && (repeats_one || kind->reach == 0))) {
        const int border = !kind->plan ? 2 * selection->guard + FILL_BORDER : kind->reach > 0;
        return gb_grow_rectangle(area, border, border, selection);
    }
    const int x = gb_filter_reach(request->kind, request->radius_x, request->passes),
              y = gb_filter_reach(request->kind, request->radius_y, request->passes),
              edge = request->edge == GB_WRAP ? GB_WRAP : GB_CLAMP;
    return (gb_rectangle){
        gb_edge_sources((gb_span){area.columns.first - x, area.columns.end + x}, selection->width, edge),
        gb_edge_sources((gb_span){area.rows.first - y, area.rows.end + y}, selection->height, edge)};
}

/* ---- Coverage ---- */

static double distance_from_box(gb_rectangle box, int x, int y) {
    const double across = gb_max(gb_max(box.columns.first - x, x + 1 - box.columns.end), 0),
                 down = gb_max(gb_max(box.rows.first - y, y + 1 - box.rows.end), 0);
    return sqrt(across * across + down * down);
}

/* To first order: how far the pixel is beyond the ellipse, in its own measure, over how fast that measure
 * grows. */
static double distance_from_ellipse(gb_rectangle box, int x, int y) {
    const double a = gb_span_size(box.columns) / 2.0, b = gb_span_size(box.rows) / 2.0;
    const double u = (x + 0.5 - box.columns.first - a) / a, v = (y + 0.5 - box.rows.first - b) / b,
                 size = sqrt(u * u + v * v);
    return size <= 1 ? 0
                     : fmax((size - 1) * size / sqrt(u * u / (a * a) + v * v / (b * b)),
                            distance_from_box(box, x, y));
}

static float coverage_at(double distance, double feather) {
    const double near = 1 - distance / (feather + 1);
    return distance > feather ? 0 : (float)(near * near * (3 - 2 * near));
}

static void cover_with_region(float *coverage, const gb_selection *selection, const gpublur_region *region,
                              gb_span columns, int y) {
    const gb_rectangle box = box_of(region);
    const int border = (int)selection->feather;
    if (y < box.rows.first - border || y >= box.rows.end + border)
        return;
    for (int x = gb_max(box.columns.first - border, columns.first);
         x < gb_min(box.columns.end + border, columns.end); x++) {
        if (!selection->ellipses && border == 0) {
            coverage[x - columns.first] = 1;
            continue;
        }
        const double distance = (selection->ellipses ? distance_from_ellipse : distance_from_box)(box, x, y);
        coverage[x - columns.first] =
            fmaxf(coverage[x - columns.first], distance == 0 ? 1 : coverage_at(distance, selection->feather));
    }
}

static void cover_with_mask(float *coverage, const gpublur_image *mask, gb_span columns, int y) {
    const void *row = (const unsigned char *)mask->pixels + (size_t)y * mask->stride;
    for (int x = columns.first; x < columns.end; x++) {
        const float sample = mask->type == GPUBLUR_U8    ? (float)((const uint8_t *)row)[x]
                             : mask->type == GPUBLUR_U16 ? (float)((const uint16_t *)row)[x]
                                                         : ((const float *)row)[x];
        const float share = sample / (float)mask->max_value;
        *coverage++ = share > 0 ? (share < 1 ? share : 1) : 0;
    }
}

void gb_cover_row(float *coverage, const gb_selection *selection, gb_span columns, int y) {
    memset(coverage, 0, (size_t)gb_span_size(columns) * sizeof *coverage);
    if (selection->mask.pixels)
        cover_with_mask(coverage, &selection->mask, columns, y);
    for (int i = 0; i < selection->region_count; i++)
        cover_with_region(coverage, selection, &selection->regions[i], columns, y);
    for (int x = 0; selection->inverted && x < gb_span_size(columns); x++)
        coverage[x] = 1 - coverage[x];
}

gb_selection gb_selection_near(const gb_selection *selection, gb_rectangle area, gpublur_region *room) {
    const double border = selection->feather + 1;
    gb_selection near = *selection;
    near.regions = room;
    near.region_count = 0;
    for (int i = 0; i < selection->region_count; i++) {
        const gpublur_region *r = &selection->regions[i];
        if (r->x - border < area.columns.end && r->x + r->width + border > area.columns.first &&
            r->y - border < area.rows.end && r->y + r->height + border > area.rows.first)
            room[near.region_count++] = *r;
    }
    return near;
}

/* ---- Patches ---- */

static bool spans_meet(gb_span a, gb_span b) {
    return a.first <= b.end && b.first <= a.end;
}

static gb_span join_spans(gb_span a, gb_span b) {
    return (gb_span){gb_min(a.first, b.first), gb_max(a.end, b.end)};
}

/* Those before `apart` meet no other of them. Each further one swallows what it meets among them, and then
 * looks again. */
int gb_join_patches(gb_patch *patches, int count) {
    int apart = 0;
    for (int next = 0; next < count; next++) {
        gb_patch own = patches[next];
        for (int i = 0; i < apart; i++) {
            const gb_patch other = patches[i];
            if (!spans_meet(own.area.columns, other.area.columns) ||
                !spans_meet(own.area.rows, other.area.rows))
                continue;
            own = (gb_patch){{join_spans(own.area.columns, other.area.columns),
                              join_spans(own.area.rows, other.area.rows)},
                             fmax(own.scale, other.scale)};
            patches[i] = patches[--apart];
            i = -1;
        }
        patches[apart++] = own;
    }
    return apart;
}

int gb_find_patches(gb_patch *patches, const gb_selection *selection) {
    const bool everywhere = gb_selection_is_everywhere(selection);
    const gb_rectangle whole = {{0, selection->width}, {0, selection->height}};
    const int border = (int)selection->feather;
    patches[0] = (gb_patch){whole, 1};
    for (int i = 0; i < selection->region_count; i++) {
        const gpublur_region *region = &selection->regions[i];
        patches[i] =
            (gb_patch){everywhere ? whole : gb_grow_rectangle(box_of(region), border, border, selection),
                       region->scale > 0 ? region->scale : 1};
    }
    return gb_join_patches(patches, gb_max(selection->region_count, everywhere));
}
