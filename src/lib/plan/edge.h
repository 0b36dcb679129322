/* What lies outside the image. Shared with the kernels, so free of system headers. */
#ifndef GB_LIB_PLAN_EDGE_H
#define GB_LIB_PLAN_EDGE_H

#include "base/numbers.h"

/* The values of gpublur_edge. */
enum {
    GB_CLAMP,
    GB_REFLECT,
    GB_MIRROR,
    GB_WRAP,
    GB_ZERO
};

enum {
    GB_OUTSIDE = -1
};

/* Positions first to end - 1. */
typedef struct gb_span {
    int first, end;
} gb_span;

GB_INLINE int gb_span_size(gb_span span) {
    return span.end - span.first;
}

/* After how many positions the extended line repeats; 0 if it does not. */
GB_INLINE int gb_edge_period(int size, int edge) {
    return edge == GB_WRAP ? size : edge == GB_REFLECT ? 2 * size : edge == GB_MIRROR ? 2 * size - 2 : 0;
}

/* The sample that stands at any position of the extended line, or GB_OUTSIDE for a zero. */
GB_INLINE int gb_edge_source(int position, int size, int edge) {
    if (position >= 0 && position < size)
        return position;
    if (edge == GB_ZERO)
        return GB_OUTSIDE;
    const int period = gb_edge_period(size, edge);
    if (period == 0)
        return position < 0 ? 0 : size - 1;
    const int phase = gb_modulo(position, period);
    return phase < size ? phase : period - phase - (edge == GB_REFLECT);
}

/* A span of the line that covers every sample that `span` of the extended line refers to. */
GB_INLINE gb_span gb_edge_sources(gb_span span, int size, int edge) {
    gb_span covered = {gb_clamp(span.first, 0, size - 1), gb_clamp(span.end, 1, size)};
    if (edge == GB_WRAP && (span.first < 0 || span.end > size)) {
        covered.first = 0;
        covered.end = size;
    } else if (edge == GB_REFLECT || edge == GB_MIRROR) {
        covered.first = gb_max(0, gb_min(covered.first, 2 * size - 1 - span.end));
        covered.end = gb_min(size, gb_max(covered.end, 1 - span.first));
    }
    return covered;
}

/* Consecutive positions whose sources are source, source + direction, and so on. */
typedef struct gb_piece {
    int source, direction, length;
} gb_piece;

/* The longest start of `positions` that is one piece. */
GB_INLINE gb_piece gb_edge_piece(gb_span positions, int size, int edge) {
    const int period = gb_edge_period(size, edge);
    const int phase = period > 0 ? gb_modulo(positions.first, period) : positions.first;
    const int inside = phase >= 0 && phase < size;
    gb_piece piece = {gb_edge_source(positions.first, size, edge), inside ? 1 : -(period > 0),
                      gb_span_size(positions)};
    if (inside || period > 0 || phase < 0)
        piece.length = gb_min(piece.length, (inside ? size : period) - phase);
    return piece;
}

/* Positions of the extended line, each counted `times` times. */
typedef struct gb_run {
    gb_span span;
    int times;
} gb_run;

enum {
    GB_WINDOW_RUNS = 3
};

/* The sum over a window is the sum over its GB_WINDOW_RUNS runs, which together are never longer than
 * four lines: so a box that is far larger than the image costs no more than the image does. */
GB_INLINE gb_run gb_window_run(gb_span window, int size, int edge, int which) {
    const int period = gb_edge_period(size, edge);
    gb_run run = {window, 0};
    if (period > 0 && which == 0) {
        run.times = gb_span_size(window) / period;
        run.span.end = window.first + period;
    } else if (period > 0 && which == 1) {
        run.times = 1;
        run.span.end = window.first + gb_span_size(window) % period;
    } else if (period == 0 && which == 0) {
        run.times = 1;
        run.span.first = gb_max(window.first, 0);
        run.span.end = gb_min(window.end, size);
    } else if (period == 0 && edge != GB_ZERO) {
        run.times =
            which == 1 ? gb_min(window.end, 0) - window.first : window.end - gb_max(window.first, size);
        run.span.first = which == 1 ? 0 : size - 1;
        run.span.end = run.span.first + 1;
    }
    if (run.times <= 0)
        run.span.end = run.span.first;
    return run;
}

#endif
