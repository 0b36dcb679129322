/* The median of up to 7x7 bytes. A thread walks down a column and keeps its window as eight planes of one bit
 * a sample. From the top plane down, counting bits then narrows the samples that can be the median. */
#include "portable/filters/sample_column.h"

#include "lib/filters/median/median.h"

/* A byte for each row, the latest lowest, with a bit for each of its samples. */
typedef struct {
    unsigned low, high;
} Plane;

GB_INLINE unsigned swap_bits(unsigned word, unsigned mask, int distance) {
    const unsigned differing = (word ^ word >> distance) & mask;
    return word ^ differing ^ differing << distance;
}

/* Byte b of the result has bit b of each of the samples. */
GB_INLINE Plane transposed_row(const GB_GLOBAL byte *row, int side) {
    unsigned samples[8] = {0};
    UNROLL
    for (int i = 0; i < GB_PLANES_SIDE; i++)
        samples[i] = i < side ? row[i * CHANNELS] : 0;
    unsigned words[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        const unsigned *four = samples + 4 * i;
        words[i] =
            swap_bits(swap_bits(four[0] + (four[1] << 8) + (four[2] << 16) + (four[3] << 24), 0x00aa00aa, 7),
                      0x0000cccc, 14);
    }
    const Plane planes = {(words[0] & 0x0f0f0f0f) | (words[1] << 4 & 0xf0f0f0f0),
                          (words[0] >> 4 & 0x0f0f0f0f) | (words[1] & 0xf0f0f0f0)};
    return planes;
}

GB_INLINE unsigned find_median(const Plane *planes, Plane candidates, int rank) {
    unsigned median = 0;
    UNROLL
    for (int bit = 7; bit >= 0; bit--) {
        const int zeros =
            count_bits(candidates.low & ~planes[bit].low) + count_bits(candidates.high & ~planes[bit].high);
        const unsigned is_zero = (unsigned)((rank - zeros) >> 31);
        candidates.low &= planes[bit].low ^ is_zero;
        candidates.high &= planes[bit].high ^ is_zero;
        rank -= (int)(zeros & ~is_zero);
        median = 2 * median + is_zero;
    }
    return median + 255;
}

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const int side = 2 * args->parameters.reach_x + 1, above = 2 * args->parameters.reach_y;
    const gb_uint64 bits = ((gb_uint64)0x0101010101010101 >> 8 * (7 - above)) * ((1U << side) - 1);
    const Plane window = {(unsigned)bits, (unsigned)(bits >> 32)};
    Plane planes[8] = {{0, 0}};
    NO_UNROLL
    for (int y = rows.first - above; y < rows.end; y++) {
        const Plane row = transposed_row(sample_at(GB_U8, &args->source, sample, y + above), side);
        UNROLL
        for (int bit = 0; bit < 8; bit++) {
            planes[bit].high = pick_bytes(planes[bit].low, planes[bit].high, 0x6543);
            planes[bit].low = pick_bytes(planes[bit].low, bit < 4 ? row.low : row.high, 0x2104 + bit % 4);
        }
        if (y >= rows.first)
            *sample_at(GB_U8, &args->target, sample, y) =
                (byte)find_median(planes, window, gb_median_rank(&args->parameters));
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 8) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
