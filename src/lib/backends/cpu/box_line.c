#include "lib/backends/cpu/box_line.h"

gb_span gb_box_columns(const gb_box *box, gb_span outputs) {
    const gb_span touched = {outputs.first - box->radius - 1, outputs.end + box->radius + 1};
    return gb_edge_sources(touched, box->size, box->edge);
}

int gb_box_column_count(const gb_box *box, int tile_width) {
    return box->edge == GB_WRAP ? box->size : gb_min(tile_width + 2 * box->radius + 4, box->size);
}

/* Neighbouring tiles both sum the columns between them, so tiles grow with the radius. */
int gb_box_tile_width(const gb_stage *stage) {
    if (stage->box_x.edge == GB_WRAP)
        return stage->width;
    return gb_round_up(gb_max(2048 / stage->source.channels, 24 * stage->box_x.radius), 64);
}

/* Adding a row to the column sums is about a fifth of the work of making one. */
int gb_box_start_rows(const gb_stage *stage) {
    return gb_min(2 * stage->box_y.radius, stage->height) / 5;
}

gb_slide gb_box_line_piece(const gb_box_line *line, gb_span positions) {
    static const int32_t zero_pixel[GB_MAX_CHANNELS];
    const gb_piece piece = gb_edge_piece(positions, line->box->size, line->box->edge);
    const ptrdiff_t offset = (ptrdiff_t)(piece.source - line->columns.first) * line->channels * 4;
    return (gb_slide){.entering =
                          piece.source == GB_OUTSIDE ? (const void *)zero_pixel : line->values + offset,
                      .entering_step = (ptrdiff_t)piece.direction * line->channels,
                      .pixels = piece.length,
                      .channels = line->channels};
}

gb_slide gb_box_line_slide(const gb_box_line *line, gb_span outputs) {
    const int radius = line->box->radius;
    gb_slide slide = gb_box_line_piece(line, (gb_span){outputs.first + radius + 1, outputs.end + radius + 1});
    const gb_slide back = gb_box_line_piece(line, (gb_span){outputs.first - radius, outputs.end - radius});
    slide.leaving = back.entering;
    slide.leaving_step = back.entering_step;
    slide.pixels = gb_min(slide.pixels, back.pixels);
    return slide;
}
