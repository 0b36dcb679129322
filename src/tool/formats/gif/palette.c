/* The colours are counted, their cloud is cut into boxes where that lowers the error most, and the boxes'
 * means are then refined by k-means. */
#include "tool/formats/gif/palette.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

enum {
    SLOT_BITS = 16,
    SLOTS = 1 << SLOT_BITS,
    MOST_BINS = SLOTS / 2,
    REFINEMENTS = 3
};

/* Pixels whose colours are the same but for the low bits that are dropped. */
typedef struct bin {
    uint32_t key, count;
    uint64_t sums[3];
} bin;
_Static_assert(sizeof(bin) * (SLOTS + MOST_BINS + 1) <= GB_PALETTE_MEMORY, "a table, and room to rebuild it");

typedef struct histogram {
    bin *slots, *list;
    int count, dropped_bits;
} histogram;

static bin *find_bin(histogram *h, uint32_t colour) {
    const uint32_t key = colour & (0xffU << h->dropped_bits & 0xff) * 0x010101;
    uint32_t slot = key * 2654435761U >> (32 - SLOT_BITS); /* Knuth's multiplicative hash */
    while (h->slots[slot].count > 0 && h->slots[slot].key != key)
        slot = (slot + 1) % SLOTS;
    h->count += h->slots[slot].count == 0;
    h->slots[slot].key = key;
    return &h->slots[slot];
}

static void list_bins(histogram *h) {
    for (int slot = 0, i = 0; i < h->count; slot++)
        if (h->slots[slot].count > 0)
            h->list[i++] = h->slots[slot];
}

static void add_bin(bin *to, const bin *from) {
    to->count += from->count;
    for (int c = 0; c < 3; c++)
        to->sums[c] += from->sums[c];
}

static void drop_a_bit(histogram *h) {
    const int count = h->count;
    list_bins(h);
    memset(h->slots, 0, SLOTS * sizeof(bin));
    h->count = 0;
    h->dropped_bits++;
    for (int i = 0; i < count; i++)
        add_bin(find_bin(h, h->list[i].key), &h->list[i]);
}

static void count_colours(histogram *h, gb_palette *palette, const gb_picture *picture,
                          const unsigned char *pixel) {
    const int channels = picture->channels;
    memset(h->slots, 0, SLOTS * sizeof(bin));
    for (size_t left = gb_picture_pixels(picture); left > 0; left--, pixel += channels) {
        palette->has_translucent |= channels == 4 && pixel[3] != 0 && pixel[3] != UINT8_MAX;
        if (gb_is_hidden(pixel, channels)) {
            palette->has_hidden = true;
            continue;
        }
        add_bin(find_bin(h, (uint32_t)(pixel[0] | pixel[1] << 8 | pixel[2] << 16)),
                &(bin){0, 1, {pixel[0], pixel[1], pixel[2]}});
        while (h->count > MOST_BINS)
            drop_a_bit(h);
    }
    list_bins(h);
}

static int mean_of(const bin *b, int channel) {
    return (int)((b->sums[channel] + b->count / 2) / b->count);
}

/* ---- Cutting ---- */

typedef struct box {
    bin *bins;
    int count;
    bin total;
    int axis, threshold; /* its best cut, with means up to the threshold on one side */
    double gain;         /* by which that lowers the sum of squared errors; 0 if it cannot be cut */
} box;

static double gain_of_cut(const bin *low, const bin *total) {
    const double below = low->count, above = total->count - low->count;
    double distance = 0;
    for (int c = 0; below > 0 && above > 0 && c < 3; c++) {
        const double difference =
            (double)low->sums[c] / below - (double)(total->sums[c] - low->sums[c]) / above;
        distance += difference * difference;
    }
    return distance * below * above / (below + above);
}

static box make_box(bin *bins, int count) {
    box made = {bins, .count = count};
    for (int i = 0; i < count; i++)
        add_bin(&made.total, &bins[i]);
    for (int axis = 0; axis < 3 && count > 1; axis++) {
        bin levels[UINT8_MAX + 1] = {0}, low = {0};
        for (int i = 0; i < count; i++)
            add_bin(&levels[mean_of(&bins[i], axis)], &bins[i]);
        for (int level = 0; level < UINT8_MAX; level++) {
            add_bin(&low, &levels[level]);
            const double gain = levels[level].count > 0 ? gain_of_cut(&low, &made.total) : 0;
            if (gain > made.gain)
                made = (box){bins, count, made.total, axis, level, gain};
        }
    }
    return made;
}

static void cut_box(box *whole, box *other) {
    int low = 0;
    for (int i = 0; i < whole->count; i++) {
        if (mean_of(&whole->bins[i], whole->axis) <= whole->threshold) {
            const bin moved = whole->bins[i];
            whole->bins[i] = whole->bins[low];
            whole->bins[low++] = moved;
        }
    }
    *other = make_box(whole->bins + low, whole->count - low);
    *whole = make_box(whole->bins, low);
}

static void set_colour(gb_palette *palette, int index, const bin *members) {
    for (int c = 0; members->count > 0 && c < 3; c++)
        palette->colours[c][index] = (int16_t)mean_of(members, c);
}

static void cut_into_boxes(gb_palette *palette, const histogram *h, int most) {
    box boxes[GB_PALETTE_SIZE] = {make_box(h->list, h->count)};
    for (palette->count = 1; palette->count < most; palette->count++) {
        box *best = boxes;
        for (box *b = boxes; b < boxes + palette->count; b++)
            best = b->gain > best->gain ? b : best;
        if (best->gain == 0)
            break;
        cut_box(best, &boxes[palette->count]);
    }
    for (int i = 0; i < palette->count; i++)
        set_colour(palette, i, &boxes[i].total);
}

static void refine(gb_palette *palette, const histogram *h) {
    bin members[GB_PALETTE_SIZE] = {0};
    for (const bin *b = h->list; b < h->list + h->count; b++)
        add_bin(&members[gb_nearest_colour(palette, (int[]){mean_of(b, 0), mean_of(b, 1), mean_of(b, 2)})],
                b);
    for (int i = 0; i < palette->count; i++)
        set_colour(palette, i, &members[i]);
}

void gb_choose_palette(gb_palette *palette, const gb_picture *picture, const unsigned char *pixels,
                       void *scratch) {
    histogram h = {scratch, .list = (bin *)scratch + SLOTS};
    *palette = (gb_palette){0};
    count_colours(&h, palette, picture, pixels);
    const int most = GB_PALETTE_SIZE - palette->has_hidden;
    palette->is_exact = h.count <= most && h.dropped_bits == 0;
    cut_into_boxes(palette, &h, most);
    for (int i = 0; i < REFINEMENTS && !palette->is_exact; i++)
        refine(palette, &h);
}

/* Floats hold these distances exactly, and every x86-64 and ARM processor has vectors of them. The index
 * rides in the low bits, so that one minimum finds both. */
int gb_nearest_colour(const gb_palette *palette, const int colour[3]) {
    int best = INT32_MAX;
#pragma omp simd reduction(min : best)
    for (int i = 0; i < palette->count; i++) {
        const float red = (float)(palette->colours[0][i] - colour[0]),
                    green = (float)(palette->colours[1][i] - colour[1]),
                    blue = (float)(palette->colours[2][i] - colour[2]);
        best = gb_min(best, (int)(red * red + green * green + blue * blue) << 8 | i);
    }
    return best & UINT8_MAX;
}
