/* A polygon touches a pixel if an edge passes through it, or else if its centre is inside. A pad makes each
 * pixel that much larger for the edges. */
#include <string.h>

#include "lib/selection/coverage.h"

typedef struct edge {
    gpublur_point from, to;
} edge;

typedef struct outline {
    const gpublur_point *points;
    size_t count;
} outline;

typedef struct interval {
    double low, high;
} interval;

static edge edge_of(outline part, size_t index) {
    return (edge){part.points[index ? index - 1 : part.count - 1], part.points[index]};
}

gpublur_region gb_polygon_bounds(const gpublur_polygon *polygon) {
    interval x = {INFINITY, -INFINITY}, y = x;
    for (size_t i = 0; i < polygon->count; i++) {
        const gpublur_point p = polygon->points[i];
        if (isnan(p.x))
            continue;
        x = (interval){p.x < x.low ? p.x : x.low, p.x > x.high ? p.x : x.high};
        y = (interval){p.y < y.low ? p.y : y.low, p.y > y.high ? p.y : y.high};
    }
    return (gpublur_region){x.low - polygon->pad_x, y.low - polygon->pad_y,
                            x.high - x.low + 2 * polygon->pad_x, y.high - y.low + 2 * polygon->pad_y,
                            polygon->scale};
}

/* The edge is not level. */
static double x_at(edge e, double y) {
    const double share = (y - e.from.y) / (e.to.y - e.from.y);
    return share <= 0 ? e.from.x : share >= 1 ? e.to.x : e.from.x + share * (e.to.x - e.from.x);
}

/* The pixels of the row that the edge passes through, if each is larger by that much on every side. */
static gb_span columns_near(const gb_covered_row *row, edge e, double by_x, double by_y) {
    const double top = row->y - by_y + GB_SLACK, bottom = row->y + 1 + by_y - GB_SLACK;
    if ((e.from.y < top && e.to.y < top) || (e.from.y > bottom && e.to.y > bottom))
        return (gb_span){0};
    const bool is_level = e.from.y == e.to.y;
    const double a = is_level ? e.from.x : x_at(e, top), b = is_level ? e.to.x : x_at(e, bottom);
    return (gb_span){gb_max((int)floor(fmin(a, b) - by_x + GB_SLACK / 2), row->columns.first),
                     gb_min((int)ceil(fmax(a, b) + by_x - GB_SLACK / 2), row->columns.end)};
}

/* 1 downwards, -1 upwards, and 0 if it does not cross the pixels' centres. */
static int crossing_of(edge e, int y) {
    return (e.to.y > y + 0.5) - (e.from.y > y + 0.5);
}

static int first_pixel_after(edge e, int y) {
    return (int)ceil(x_at(e, y + 0.5) - 0.5);
}

enum {
    PIECE = 1024
};

/* Each crossing changes the winding number from its pixel on. */
static void fill_piece(const gb_covered_row *row, outline part, gb_span piece) {
    int changes[PIECE + 1], winding = 0;
    memset(changes, 0, (size_t)(gb_span_size(piece) + 1) * sizeof *changes);
    for (size_t i = 0; i < part.count; i++) {
        const edge e = edge_of(part, i);
        if (crossing_of(e, row->y))
            changes[gb_clamp(first_pixel_after(e, row->y), piece.first, piece.end) - piece.first] +=
                crossing_of(e, row->y);
    }
    for (int x = piece.first; x < piece.end; x++)
        if ((winding += changes[x - piece.first]) != 0)
            row->coverage[x - row->columns.first] = 1;
}

static void fill_part(const gb_covered_row *row, outline part, const gpublur_polygon *polygon) {
    gb_span crossed = {row->columns.end, row->columns.first};
    for (size_t i = 0; i < part.count; i++) {
        const edge e = edge_of(part, i);
        const gb_span touched = columns_near(row, e, polygon->pad_x, polygon->pad_y);
        for (int x = touched.first; x < touched.end; x++)
            row->coverage[x - row->columns.first] = 1;
        if (!crossing_of(e, row->y))
            continue;
        const int x = gb_clamp(first_pixel_after(e, row->y), row->columns.first, row->columns.end);
        crossed = (gb_span){gb_min(crossed.first, x), gb_max(crossed.end, x)};
    }
    for (int x = crossed.first; x < crossed.end; x += PIECE)
        fill_piece(row, part, (gb_span){x, gb_min(x + PIECE, crossed.end)});
}

/* As for a box, the first pixel outside is at 1. The pad counts by how far it reaches in that direction. */
static double distance_from_edge(edge e, const gpublur_polygon *polygon, int x, int y) {
    const gpublur_point along = {e.to.x - e.from.x, e.to.y - e.from.y},
                        to_pixel = {x + 0.5 - e.from.x, y + 0.5 - e.from.y};
    const double square = along.x * along.x + along.y * along.y,
                 share = square > 0 ? fmin(fmax((to_pixel.x * along.x + to_pixel.y * along.y) / square, 0), 1)
                                    : 0;
    const double across = fabs(to_pixel.x - share * along.x), down = fabs(to_pixel.y - share * along.y),
                 distance = sqrt(across * across + down * down);
    return distance > 0 ? distance + 0.5 - (across * polygon->pad_x + down * polygon->pad_y) / distance : 0;
}

static void feather_part(const gb_covered_row *row, outline part, const gb_shape *shape) {
    const gpublur_polygon *polygon = shape->polygon;
    const double reach = row->feather + polygon->pad_x + polygon->pad_y;
    for (size_t i = 0; i < part.count; i++) {
        const edge e = edge_of(part, i);
        const gb_span near = columns_near(row, e, reach, reach);
        for (int x = near.first; x < near.end; x++)
            if (row->coverage[x - row->columns.first] < 1)
                gb_cover_at_distance(row, x,
                                     fmax(distance_from_edge(e, polygon, x, row->y),
                                          gb_distance_from_box(shape->box, x, row->y)));
    }
}

/* The part that begins at *next, which moves past it. */
static outline next_part(const gpublur_polygon *polygon, size_t *next) {
    outline part = {polygon->points + *next, 0};
    while (*next + part.count < polygon->count && !isnan(part.points[part.count].x))
        part.count++;
    *next += part.count + 1;
    return part;
}

static gb_span moved_back(gb_span columns, int shift) {
    return (gb_span){columns.first - shift, columns.end - shift};
}

static void cover_unshifted(const gb_covered_row *row, const gb_shape *shape) {
    for (size_t next = 0; next < shape->polygon->count;)
        fill_part(row, next_part(shape->polygon, &next), shape->polygon);
    for (size_t next = 0; row->feather >= 1 && next < shape->polygon->count;)
        feather_part(row, next_part(shape->polygon, &next), shape);
}

void gb_cover_with_polygon(const gb_covered_row *row, const gb_shape *shape) {
    gb_covered_row own_row = *row;
    gb_shape own = *shape;
    own_row.columns = moved_back(row->columns, shape->shift);
    own.box.columns = moved_back(shape->box.columns, shape->shift);
    cover_unshifted(&own_row, &own);
}
