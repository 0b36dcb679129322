#include "lib/filters/extreme.h"

#include <string.h>

#include "lib/filters/support.h"

/* ---- Rows of samples. The type and the direction are constants. ---- */

typedef struct kind {
    int type;
    bool is_greatest;
} kind;

GB_INLINE uint8_t better_byte(kind k, uint8_t a, uint8_t b) {
    return k.is_greatest ? (a > b ? a : b) : (a < b ? a : b);
}

GB_INLINE uint16_t better_short(kind k, uint16_t a, uint16_t b) {
    return k.is_greatest ? (a > b ? a : b) : (a < b ? a : b);
}

GB_INLINE int32_t better_float(kind k, int32_t a, int32_t b) {
    return (gb_ordered_bits(a) > gb_ordered_bits(b)) == k.is_greatest ? a : b;
}

#define EACH_SAMPLE(sample, better)                                                                          \
    _Pragma("omp simd") for (size_t i = 0; i < bytes / sizeof(sample); i++) {                                \
        sample best = ((const sample *)rows[0])[i];                                                          \
        GB_UNROLL                                                                                            \
        for (int row = 1; row < count; row++)                                                                \
            best = better(k, best, ((const sample *)rows[row])[i]);                                          \
        ((sample *)out)[i] = best;                                                                           \
    }

/* `out` may be one of the rows. */
GB_INLINE void combine(kind k, unsigned char *out, const unsigned char *const *rows, int count,
                       size_t bytes) {
    if (k.type == GB_U8) {
        EACH_SAMPLE(uint8_t, better_byte)
    } else if (k.type == GB_U16) {
        EACH_SAMPLE(uint16_t, better_short)
    } else {
        EACH_SAMPLE(int32_t, better_float)
    }
}

GB_INLINE void combine_two(kind k, unsigned char *out, const unsigned char *a, const unsigned char *b,
                           size_t bytes) {
    combine(k, out, (const unsigned char *[]){a, b}, 2, bytes);
}

/* ---- A tile, which is as wide as the image ---- */

typedef struct walk {
    const gb_tile *tile;
    size_t row_bytes, border_bytes;
    unsigned char *zeros, *running, *lines[2]; /* a line is a row with the border on both sides */
} walk;

static walk lay_out(gb_arena *arena, const gb_stage *stage) {
    walk w = {.row_bytes = gb_source_row_bytes(stage),
              .border_bytes = (size_t)stage->parameters.reach_x * (size_t)gb_pixel_bytes(&stage->source)};
    w.zeros = gb_arena_take(arena, w.row_bytes);
    w.running = gb_arena_take(arena, w.row_bytes);
    for (size_t i = 0; i < GB_COUNT(w.lines); i++)
        w.lines[i] = gb_arena_take(arena, w.row_bytes + 2 * w.border_bytes + GB_CPU_PADDING);
    return w;
}

static const unsigned char *source_row(const walk *w, int y) {
    const int row = gb_edge_source(y, w->tile->stage->height, w->tile->stage->y.edge);
    return row == GB_OUTSIDE ? w->zeros : gb_window_row(&w->tile->source, row);
}

/* Whether a row of the extended image can change a window that has the next one inwards. */
static bool counts(const walk *w, int y) {
    const gb_axis *axis = &w->tile->stage->y;
    return axis->edge == GB_WRAP || (y >= -1 && y <= axis->size);
}

/* The border is never wider than the row. */
static void extend_line(const walk *w) {
    const gb_stage *stage = w->tile->stage;
    const size_t pixel = (size_t)gb_pixel_bytes(&stage->source), border = w->border_bytes;
    unsigned char *left = w->lines[0], *row = left + border, *right = row + w->row_bytes;
    if (stage->x.edge == GB_WRAP) {
        memcpy(left, right - border, border);
        memcpy(right, row, border);
    } else if (border > 0) {
        gb_repeat_pixel(left, stage->x.edge == GB_ZERO ? w->zeros : row, pixel, border);
        gb_repeat_pixel(right, stage->x.edge == GB_ZERO ? w->zeros : right - pixel, pixel, border);
    }
}

/* From the row in lines[0]. Its windows are `length` bytes long, and grow with each round. */
GB_INLINE void filter_line(kind k, const walk *w, int y) {
    const size_t pixel = (size_t)gb_pixel_bytes(&w->tile->stage->source), whole = 2 * w->border_bytes + pixel;
    extend_line(w);
    size_t length = pixel;
    int from = 0;
    for (; GB_EXTREME_RADIX * length < whole; length *= GB_EXTREME_RADIX, from ^= 1) {
        const unsigned char *in = w->lines[from];
        combine(k, w->lines[!from],
                (const unsigned char *[]){in, in + length, in + 2 * length, in + 3 * length},
                GB_EXTREME_RADIX, gb_align(w->row_bytes + whole - GB_EXTREME_RADIX * length));
    }
    const unsigned char *in = w->lines[from], *last = in + whole - length;
    unsigned char *out = gb_tile_target(w->tile, y);
    if (2 * length >= whole)
        combine_two(k, out, in, last, w->row_bytes);
    else
        combine(k, out, (const unsigned char *[]){in, in + length, last - length, last}, GB_EXTREME_RADIX,
                w->row_bytes);
}

/* Leaves in each row of the target the extreme from the top of its window to the bottom of the first row's.
 */
GB_INLINE void run_upwards(kind k, const walk *w, gb_span rows) {
    const int radius = w->tile->stage->parameters.reach_y;
    const unsigned char *below = source_row(w, rows.first + radius);
    for (int y = rows.first + 2 * radius; y >= rows.first; y--) {
        unsigned char *out = y < rows.end ? gb_tile_target(w->tile, y) : w->running;
        if (y < rows.end || counts(w, y - radius)) {
            combine_two(k, out, below, source_row(w, y - radius), w->row_bytes);
            below = out;
        }
    }
}

GB_INLINE void filter_block(kind k, const walk *w, gb_span rows) {
    const int radius = w->tile->stage->parameters.reach_y;
    run_upwards(k, w, rows);
    const unsigned char *above = source_row(w, rows.first + radius);
    for (int y = rows.first; y < rows.end; y++) {
        if (y > rows.first && counts(w, y + radius)) {
            combine_two(k, w->running, above, source_row(w, y + radius), w->row_bytes);
            above = w->running;
        }
        combine_two(k, w->lines[0] + w->border_bytes, above, gb_tile_target(w->tile, y), w->row_bytes);
        filter_line(k, w, y);
    }
}

/* ---- Small squares, whose every sample is looked at ---- */

enum {
    MOST_DIRECT_RADIUS = 4,
    MOST_DIRECT_SIDE = 2 * MOST_DIRECT_RADIUS + 1,
    PIECE_BYTES = 512
};

GB_INLINE void combine_from(kind k, unsigned char *out, const unsigned char *const *rows, int count,
                            size_t at, size_t bytes) {
    const unsigned char *moved[MOST_DIRECT_SIDE] = {0};
    GB_UNROLL
    for (int i = 0; i < count; i++)
        moved[i] = rows[i] + at;
    combine(k, out + at, moved, count, bytes);
}

/* The two directions take turns along the row, so that reading and writing memory overlap. Going down is a
 * piece ahead, and does the ends first, for the border. */
GB_INLINE void filter_directly(kind k, const walk *w, int y, int radius) {
    const int side = 2 * radius + 1;
    const size_t size = w->row_bytes, pixel = (size_t)gb_pixel_bytes(&w->tile->stage->source);
    const unsigned char *down[MOST_DIRECT_SIDE], *across[MOST_DIRECT_SIDE], *trios[MOST_DIRECT_SIDE];
    unsigned char *line = w->lines[0] + w->border_bytes, *out = gb_tile_target(w->tile, y);
    for (int i = 0; i < side; i++) {
        down[i] = source_row(w, y - radius + i);
        across[i] = w->lines[0] + (size_t)i * pixel;
        trios[i] = w->lines[1] + (size_t)gb_min(3 * i, side - 3) * pixel;
    }
    combine_from(k, line, down, side, 0, PIECE_BYTES);
    combine_from(k, line, down, side, size - PIECE_BYTES, PIECE_BYTES);
    extend_line(w);
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        combine_from(k, line, down, side, gb_min_size(at + PIECE_BYTES, size - PIECE_BYTES), PIECE_BYTES);
        const size_t from = gb_min_size(at, size - PIECE_BYTES);
        if (radius > 2) /* loads that are not aligned are dear, and threes take fewer */
            combine_from(k, w->lines[1], across, 3, from, PIECE_BYTES + gb_align((size_t)(side - 3) * pixel));
        combine_from(k, out, radius > 2 ? trios : across, radius > 2 ? (side + 2) / 3 : side, from,
                     PIECE_BYTES);
    }
}

GB_INLINE void filter_tile(kind k, const walk *w) {
    const gb_span rows = w->tile->rows;
    const gb_parameters *p = &w->tile->stage->parameters;
    const int side = 2 * p->reach_y + 1;
    const bool is_direct =
        p->reach_x == p->reach_y && side > 1 && side <= MOST_DIRECT_SIDE && w->row_bytes >= PIECE_BYTES;
    for (int y = rows.first; is_direct && y < rows.end; y++)
        side == 3   ? filter_directly(k, w, y, 1)
        : side == 5 ? filter_directly(k, w, y, 2)
        : side == 7 ? filter_directly(k, w, y, 3)
                    : filter_directly(k, w, y, MOST_DIRECT_RADIUS);
    for (int y = rows.first; !is_direct && y < rows.end; y += side)
        filter_block(k, w, (gb_span){y, gb_min(y + side, rows.end)});
}

GB_INLINE void make_tile(const gb_tile *tile) {
    gb_arena arena = gb_tile_arena(tile);
    walk w = lay_out(&arena, tile->stage);
    w.tile = tile;
    memset(w.zeros, 0, w.row_bytes);
    GB_UNROLL
    for (int i = 0; i < 2 * (GB_F32 + 1); i++)
        if (i / 2 == tile->stage->source.type && i % 2 == tile->stage->parameters.options[0])
            filter_tile((kind){i / 2, i % 2}, &w);
}

GB_VECTORISED(run, make_tile)

static int tile_width(const gb_stage *stage) {
    return stage->width;
}

/* Reading a row costs about a quarter of making one. */
static int start_rows(const gb_stage *stage) {
    return stage->parameters.reach_y / 2;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)width;
    gb_arena arena = {0};
    lay_out(&arena, stage);
    return arena.used;
}

static const gb_operation EXTREME = {NULL,
                                     &(const gb_cpu_method){tile_width, start_rows, scratch_bytes, run}};

/* ---- The plan ---- */

/* It picks among the stored samples, unless colour is weighted: then among the working values. */
bool gb_plan_extreme(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const gb_encoding input = gb_plan_input_encoding(plan),
                      seen = request->weighted ? gb_working_encoding(request->channels)
                                               : gb_plain_encoding(input);
    if (request->weighted && !gb_plan_add_conversion(plan, input, seen, 0, 0))
        return false;
    gb_stage *stage =
        gb_plan_add_sole_operation(plan, &EXTREME, gb_min((int)request->radius_x, request->width),
                                   gb_min((int)request->radius_y, request->height));
    if (!stage)
        return false;
    stage->method = GB_METHOD_EXTREME;
    stage->source = stage->target = seen;
    stage->x.edge = gb_edge_adds_samples(stage->x.edge) ? stage->x.edge : GB_CLAMP;
    stage->y.edge = gb_edge_adds_samples(stage->y.edge) ? stage->y.edge : GB_CLAMP;
    stage->parameters.options[0] = request->kind == GPUBLUR_DILATE;
    return (!request->weighted && gb_input_is_like_output(plan)) ||
           gb_plan_add_conversion(plan, request->weighted ? seen : input, gb_plan_output_encoding(plan), 0,
                                  0);
}
