/* The median of samples that have too many values for a histogram. A square of them is sorted once. The
 * window is then a set of ranks, one bit each, and as it snakes through the square the median moves only a
 * little way among them. */
#include <string.h>

#include "lib/filters/median/median_methods.h"

typedef struct square {
    int columns, rows;        /* of its source */
    uint64_t *sorted, *spare; /* a sample's key, above its place in the square */
    uint32_t *rank_at;
    uint64_t *present;
    int word, before; /* where the median was last, and how many ranks are present in the words before */
} square;

static int side_of(const gb_stage *stage) {
    return gb_max(48, stage->parameters.reach_x + stage->parameters.reach_y);
}

static square lay_out(gb_arena *arena, const gb_stage *stage) {
    const size_t most = (size_t)(side_of(stage) + 2 * stage->parameters.reach_x) *
                        (size_t)(side_of(stage) + 2 * stage->parameters.reach_y);
    return (square){.sorted = gb_arena_take(arena, most * sizeof(uint64_t)),
                    .spare = gb_arena_take(arena, most * sizeof(uint64_t)),
                    .rank_at = gb_arena_take(arena, most * sizeof(uint32_t)),
                    .present = gb_arena_take(arena, most / 8 + sizeof(uint64_t))};
}

GB_INLINE void sort_by_byte(uint64_t *to, const uint64_t *from, int count, int shift) {
    int starts[256 + 1] = {0};
    for (int i = 0; i < count; i++)
        starts[(from[i] >> shift & 255) + 1]++;
    for (int i = 1; i < 256; i++)
        starts[i] += starts[i - 1];
    for (int i = 0; i < count; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

GB_INLINE void rank_samples(square *s, const gb_tile *tile, int top, int channel) {
    const int type = tile->stage->source.type, channels = tile->stage->source.channels,
              count = s->columns * s->rows;
    for (int y = 0, place = 0; y < s->rows; y++) {
        const void *row = gb_operation_source(tile, top + y);
        for (int i = channel; i < s->columns * channels; i += channels, place++) {
            const uint64_t key =
                type == GB_U16 ? ((const uint16_t *)row)[i] : gb_float_to_key(((const uint32_t *)row)[i]);
            s->sorted[place] = key << 32 | (uint32_t)place;
        }
    }
    for (int shift = 32; shift < 32 + (8 << type); shift += 16) {
        sort_by_byte(s->spare, s->sorted, count, shift);
        sort_by_byte(s->sorted, s->spare, count, shift + 8);
    }
    for (int rank = 0; rank < count; rank++)
        s->rank_at[(uint32_t)s->sorted[rank]] = (uint32_t)rank;
    memset(s->present, 0, (size_t)count / 8 + sizeof(uint64_t));
    s->word = s->before = 0;
}

/* `count` samples, `step` apart, enter the window or with a sign of -1 leave it. */
GB_INLINE void toggle(square *s, int place, int step, int count, int sign) {
    int below = 0;
    for (int i = 0; i < count; i++, place += step) {
        const uint32_t rank = s->rank_at[place];
        s->present[rank / 64] ^= 1ULL << rank % 64;
        below += (int)(rank / 64) < s->word;
    }
    s->before += sign * below;
}

GB_INLINE uint32_t find_key(square *s, int rank) {
    while (s->before > rank)
        s->before -= __builtin_popcountll(s->present[--s->word]);
    while (s->before + __builtin_popcountll(s->present[s->word]) <= rank)
        s->before += __builtin_popcountll(s->present[s->word++]);
    uint64_t bits = s->present[s->word];
    for (int i = s->before; i < rank; i++)
        bits &= bits - 1;
    return (uint32_t)(s->sorted[64 * s->word + __builtin_ctzll(bits)] >> 32);
}

GB_INLINE void make_square(square *s, const gb_tile *tile, int top, int channel) {
    const gb_parameters *p = &tile->stage->parameters;
    const int wide = 2 * p->reach_x + 1, tall = 2 * p->reach_y + 1, channels = tile->stage->source.channels;
    rank_samples(s, tile, top, channel);
    for (int y = 0; y < tall - 1; y++)
        toggle(s, y * s->columns, 1, wide, 1);
    for (int y = 0, x = 0, way = 1; y + tall <= s->rows; y++, way = -way) {
        void *out = gb_tile_target(tile, top + y);
        toggle(s, (y + tall - 1) * s->columns + x, 1, wide, 1);
        for (;; x += way) {
            const uint32_t key = find_key(s, gb_median_rank(p));
            if (tile->stage->source.type == GB_U16)
                ((uint16_t *)out)[x * channels + channel] = (uint16_t)key;
            else
                ((uint32_t *)out)[x * channels + channel] = gb_key_to_float(key);
            if (x + way < 0 || x + way + wide > s->columns)
                break;
            toggle(s, y * s->columns + (way > 0 ? x : x + wide - 1), s->columns, tall, -1);
            toggle(s, y * s->columns + (way > 0 ? x + wide : x - 1), s->columns, tall, 1);
        }
        toggle(s, y * s->columns + x, 1, wide, -1);
    }
}

GB_INLINE void make_tile(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    gb_arena arena = gb_tile_arena(tile);
    square s = lay_out(&arena, stage);
    s.columns = gb_span_size(tile->columns) + 2 * stage->parameters.reach_x;
    for (int top = tile->rows.first; top < tile->rows.end; top += side_of(stage)) {
        s.rows = gb_min(side_of(stage), tile->rows.end - top) + 2 * stage->parameters.reach_y;
        for (int c = 0; c < stage->source.channels; c++)
            make_square(&s, tile, top, c);
    }
}

GB_VECTORISED(run, make_tile)

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)width;
    gb_arena arena = {0};
    lay_out(&arena, stage);
    return arena.used;
}

const gb_cpu_method gb_median_by_ranks = {side_of, gb_no_start_rows, scratch_bytes, run};
