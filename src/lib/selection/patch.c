#include "lib/selection/patch.h"

#include <math.h>
#include <stdlib.h>

#include "lib/filters/filters.h"

/* Outside the patch a mean sees zeros, and where edges repeat a single pixel, one of those stands for all.
 * Cells begin at the patch's own corner. */
static bool needs_only_a_border(const gb_request *request, int edge) {
    const gb_filter_kind *kind = gb_filter_kind_of(request->kind);
    const bool repeats_one = request->passes <= 1 && (edge == GB_CLAMP || edge == GB_ZERO);
    return !kind->plan || (kind->is_mean && (repeats_one || kind->reach == 0));
}

static int size_along(const gb_selection *selection, bool vertical) {
    return vertical ? selection->height : selection->width;
}

static gb_span surroundings_along(gb_span span, const gb_request *request, const gb_selection *selection,
                                  bool vertical) {
    enum {
        FILL_BORDER = 4
    };
    const gb_filter_kind *kind = gb_filter_kind_of(request->kind);
    const int edge = gb_request_edge(request, vertical);
    const bool is_narrow = needs_only_a_border(request, edge);
    const int border = !is_narrow    ? gb_request_reach(request, vertical)
                       : !kind->plan ? 2 * selection->guard + FILL_BORDER
                                     : kind->reach > 0;
    return gb_edge_sources((gb_span){span.first - border, span.end + border}, size_along(selection, vertical),
                           edge == GB_WRAP && !is_narrow ? GB_WRAP : GB_CLAMP);
}

gb_rectangle gb_patch_surroundings(gb_rectangle area, const gb_request *request,
                                   const gb_selection *selection) {
    return (gb_rectangle){surroundings_along(area.columns, request, selection, false),
                          surroundings_along(area.rows, request, selection, true)};
}

/* Whether an edge brings a copy of the span within its own reach. */
static bool meets_itself(gb_span span, int reach, int size, int edge) {
    return edge == GB_WRAP ? size - gb_span_size(span) < reach
                           : 2 * gb_min(span.first, size - span.end) < reach;
}

/* What leaves a patch has to come back to matter, so half the reach is enough. Where edges wrap it is the sum
 * of both sides that counts. */
static gb_span with_room_to_return(gb_span span, int reach, int size, int edge) {
    const int half = reach / 2 + 1;
    if (edge != GB_WRAP)
        return (gb_span){gb_max(span.first - half, 0), gb_min(span.end + half, size)};
    const int length = gb_min(gb_span_size(span) + 2 * half, size),
              first = gb_clamp(span.first - half, 0, size - length);
    return (gb_span){first, first + length};
}

/* Along an axis on which a patch never meets itself, all around it is zeros. */
static gb_span support_along(gb_span span, int *edge, const gb_request *request,
                             const gb_selection *selection, bool vertical) {
    if (needs_only_a_border(request, *edge) || !gb_filter_kind_of(request->kind)->is_mean)
        return surroundings_along(span, request, selection, vertical);
    const int reach = gb_request_reach(request, vertical), size = size_along(selection, vertical);
    if (request->passes > 1 || meets_itself(span, reach, size, *edge))
        return with_room_to_return(span, reach, size, *edge);
    *edge = GB_ZERO;
    return span;
}

gb_support gb_patch_support(gb_rectangle area, const gb_request *request, const gb_selection *selection) {
    gb_support support = {.edge_x = request->edge, .edge_y = request->edge_y};
    support.area.columns = support_along(area.columns, &support.edge_x, request, selection, false);
    support.area.rows = support_along(area.rows, &support.edge_y, request, selection, true);
    return support;
}

/* ---- Joining ---- */

static bool spans_meet(gb_span a, gb_span b) {
    return a.first <= b.end && b.first <= a.end;
}

static gb_span join_spans(gb_span a, gb_span b) {
    return (gb_span){gb_min(a.first, b.first), gb_max(a.end, b.end)};
}

static int by_top(const void *a, const void *b) {
    return ((const gb_patch *)a)->area.rows.first - ((const gb_patch *)b)->area.rows.first;
}

/* From the top down, each patch swallows those that it meets. Those before `passed` end above it, and are not
 * looked at, though it may grow up to them. */
static int sweep(gb_patch *patches, int count) {
    int passed = 0, kept = 0;
    qsort(patches, (size_t)count, sizeof *patches, by_top);
    for (int next = 0; next < count; next++) {
        gb_patch own = patches[next];
        for (int i = passed; i < kept; i++) {
            const gb_patch other = patches[i];
            if (other.area.rows.end < own.area.rows.first) {
                patches[i] = patches[passed];
                patches[passed++] = other;
            } else if (spans_meet(own.area.columns, other.area.columns)) {
                own = (gb_patch){{join_spans(own.area.columns, other.area.columns),
                                  join_spans(own.area.rows, other.area.rows)},
                                 fmax(own.scale, other.scale)};
                patches[i--] = patches[--kept];
            }
        }
        patches[kept++] = own;
    }
    return kept;
}

int gb_join_patches(gb_patch *patches, int count) {
    for (int before = count + 1; count < before;) {
        before = count;
        count = sweep(patches, count);
    }
    return count;
}

int gb_join_crowded_patches(gb_patch *patches, int count, const gb_request *request,
                            const gb_selection *selection) {
    const gb_filter_kind *kind = gb_filter_kind_of(request->kind);
    if (count < 2 || kind->is_mean || !kind->plan)
        return count;
    gb_request scaled = *request;
    gb_request_scale(&scaled, patches[0].scale);
    gb_rectangle all = patches[0].area;
    double pixels = 0;
    for (const gb_patch *patch = patches; patch < patches + count; patch++) {
        if (patch->scale != patches[0].scale)
            return count;
        all = (gb_rectangle){join_spans(all.columns, patch->area.columns),
                             join_spans(all.rows, patch->area.rows)};
        pixels += gb_pixels_in(gb_patch_surroundings(patch->area, &scaled, selection));
    }
    if (pixels < 2 * gb_pixels_in(gb_patch_surroundings(all, &scaled, selection)))
        return count;
    patches[0].area = all;
    return 1;
}

int gb_find_patches(gb_patch *patches, const gb_selection *selection) {
    const bool everywhere = gb_selection_is_everywhere(selection);
    const gb_rectangle whole = {{0, selection->width}, {0, selection->height}};
    const int border = (int)selection->feather;
    patches[0] = (gb_patch){whole, 1};
    for (int i = 0; i < selection->shape_count; i++) {
        const gb_shape *shape = &selection->shapes[i];
        patches[i] = (gb_patch){everywhere ? whole : gb_grow_rectangle(shape->box, border, border, selection),
                                shape->scale};
        if (shape->crosses_seam)
            patches[i].area.columns = whole.columns;
    }
    return gb_join_patches(patches, gb_max(selection->shape_count, everywhere));
}
