#include "tool/metadata/icc.h"

#include <math.h>

#include "base/byte_order.h"

enum {
    SPACE_AT = 16,
    SIGNATURE_AT = 36,
    ILLUMINANT_AT = 68,
    HEADER_BYTES = 128,
    TABLE_AT = HEADER_BYTES + 4, /* after the count of tags */
    TABLE_ENTRY_BYTES = 12       /* a name, an offset and a size */
};

bool gb_icc_suits(gb_bytes profile, const gb_picture *picture) {
    const char *space = picture->cmyk ? "CMYK" : gb_picture_is_grey(picture) ? "GRAY" : "RGB ";
    return profile.size >= TABLE_AT && gb_get_be32(profile.data) <= profile.size &&
           memcmp(profile.data + SIGNATURE_AT, "acsp", 4) == 0 &&
           memcmp(profile.data + SPACE_AT, space, 4) == 0;
}

static gb_bytes find_tag(gb_bytes profile, const char *name) {
    for (size_t i = 0, at = TABLE_AT;
         at + TABLE_ENTRY_BYTES <= profile.size && i < gb_get_be32(profile.data + HEADER_BYTES);
         i++, at += TABLE_ENTRY_BYTES) {
        const size_t offset = gb_get_be32(profile.data + at + 4), size = gb_get_be32(profile.data + at + 8);
        if (memcmp(profile.data + at, name, 4) == 0 && offset + size <= profile.size)
            return (gb_bytes){profile.data + offset, size};
    }
    return (gb_bytes){0};
}

/* The description is ASCII or UTF-16, so its zeros are left out. */
bool gb_icc_is_srgb(gb_bytes profile) {
    const gb_bytes description = find_tag(profile, "desc");
    char text[128] = "";
    for (size_t i = 0, length = 0; i < description.size && length + 1 < sizeof text; i++)
        if (description.data[i])
            text[length++] = (char)description.data[i];
    return strstr(text, "sRGB") && !strcasestr(text, "linear") && !strstr(text, "P3");
}

/* ---- Colour arithmetic ---- */

typedef struct vector {
    double at[3];
} vector;

typedef struct matrix {
    vector column[3];
} matrix;

static const vector D50 = {{0.9642, 1, 0.8249}};
static const matrix BRADFORD = {
    {{{0.8951, -0.7502, 0.0389}}, {{0.2664, 1.7135, -0.0685}}, {{-0.1614, 0.0367, 1.0296}}}};

static vector transform(const matrix *m, vector v) {
    vector result = {0};
    for (int i = 0; i < 9; i++)
        result.at[i % 3] += m->column[i / 3].at[i % 3] * v.at[i / 3];
    return result;
}

static double determinant(const matrix *m) {
    const double *a = m->column[0].at, *b = m->column[1].at, *c = m->column[2].at;
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Cramer's rule. */
static vector solve(const matrix *m, vector v) {
    vector result;
    for (int i = 0; i < 3; i++) {
        matrix replaced = *m;
        replaced.column[i] = v;
        result.at[i] = determinant(&replaced) / determinant(m);
    }
    return result;
}

static vector from_chromaticity(const double xy[2], double scale) {
    return (vector){{xy[0] * scale, xy[1] * scale, (1 - xy[0] - xy[1]) * scale}};
}

/* A profile gives every colour as it would look under D50. */
static vector adapt(vector colour, vector white) {
    vector cones = transform(&BRADFORD, colour);
    for (int i = 0; i < 3; i++)
        cones.at[i] *= transform(&BRADFORD, D50).at[i] / transform(&BRADFORD, white).at[i];
    return solve(&BRADFORD, cones);
}

/* ---- Writing ---- */

typedef struct builder {
    gb_icc_profile *profile;
    size_t entry; /* the table's next */
    bool in_range;
} builder;

static void put(builder *b, uint32_t word) {
    gb_put_be32(b->profile->bytes + b->profile->size, word);
    b->profile->size += 4;
}

static void put_name(builder *b, const char *name) {
    put(b, gb_get_be32((const unsigned char *)name));
}

static void put_numbers(builder *b, const double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        b->in_range &= fabs(numbers[i]) < INT16_MAX;
        put(b, b->in_range ? (uint32_t)lround(numbers[i] * 65536) : 0);
    }
}

static size_t begin_tag(builder *b, const char *type) {
    put_name(b, type);
    put(b, 0);
    return b->profile->size - 8;
}

static void list_tag(builder *b, const char *name, size_t start) {
    unsigned char *entry = b->profile->bytes + b->entry;
    memcpy(entry, name, 4);
    gb_put_be32(entry + 4, (uint32_t)start);
    gb_put_be32(entry + 8, (uint32_t)(b->profile->size - start));
    b->entry += TABLE_ENTRY_BYTES;
}

/* `text` has an even length. */
static void add_text(builder *b, const char *name, const char *text) {
    const size_t start = begin_tag(b, "mluc");
    put(b, 1); /* one record, of 12 bytes */
    put(b, 12);
    put_name(b, "enUS");
    put(b, 2 * (uint32_t)strlen(text));
    put(b, (uint32_t)(b->profile->size + 4 - start));
    for (; *text; text += 2)
        put(b, (uint32_t)text[0] << 16 | (uint32_t)text[1]);
    list_tag(b, name, start);
}

static void add_colour(builder *b, const char *name, vector colour) {
    const size_t start = begin_tag(b, "XYZ ");
    put_numbers(b, colour.at, 3);
    list_tag(b, name, start);
}

static void add_curve(builder *b, gb_curve curve, bool grey) {
    static const char *const names[] = {"kTRC", "rTRC", "gTRC", "bTRC"};
    const size_t start = begin_tag(b, "para");
    put(b, 3 << 16); /* the form with five parameters */
    put_numbers(b, (const double[]){curve.gamma, curve.a, curve.b, curve.c, curve.d}, 5);
    for (int i = !grey; i < (grey ? 1 : 4); i++)
        list_tag(b, names[i], start);
}

static void add_primaries(builder *b, const gb_primaries *primaries) {
    static const char *const names[] = {"rXYZ", "gXYZ", "bXYZ"};
    const vector white = from_chromaticity(primaries->xy[0], 1 / primaries->xy[0][1]);
    matrix directions;
    for (int i = 0; i < 3; i++)
        directions.column[i] = from_chromaticity(primaries->xy[i + 1], 1);
    const vector shares = solve(&directions, white);
    for (int i = 0; i < 3; i++)
        add_colour(b, names[i], adapt(from_chromaticity(primaries->xy[i + 1], shares.at[i]), white));

    const size_t start = begin_tag(b, "sf32");
    for (int i = 0; i < 9; i++)
        put_numbers(b, &(double){adapt((vector){{i % 3 == 0, i % 3 == 1, i % 3 == 2}}, white).at[i / 3]}, 1);
    list_tag(b, "chad", start);
}

bool gb_icc_make(gb_icc_profile *profile, const gb_primaries *primaries, gb_curve curve) {
    const uint32_t tags = primaries ? 10 : 4;
    /* Version 4.3, of a display, dated 1 January 2026 so that equal input gives equal files. */
    *profile = (gb_icc_profile){
        "\0\0\0\0\0\0\0\0\x04\x30\0\0mntrRGB XYZ \x07\xea\0\x01\0\x01\0\0\0\0\0\0acsp", ILLUMINANT_AT};
    builder b = {profile, TABLE_AT, true};
    put_numbers(&b, D50.at, 3);
    gb_put_be32(profile->bytes + HEADER_BYTES, tags);
    profile->size = TABLE_AT + tags * TABLE_ENTRY_BYTES;
    add_text(&b, "desc", "PNG colour");
    add_text(&b, "cprt", "None");
    add_colour(&b, "wtpt", D50);
    add_curve(&b, curve, !primaries);
    if (primaries)
        add_primaries(&b, primaries);
    else
        memcpy(profile->bytes + SPACE_AT, "GRAY", 4);
    gb_put_be32(profile->bytes, (uint32_t)profile->size);
    return b.in_range;
}
