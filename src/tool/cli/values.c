#include "tool/cli/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "os/text.h"

#define DIGITS "0123456789"
#define refuse(error, ...) gb_fail(error, GPUBLUR_ERROR_INVALID, __VA_ARGS__)

/* Where a plain decimal number ends, or NULL: strtod alone would also take hexadecimal, "nan" and "inf". */
static const char *end_of_decimal(const char *text) {
    const size_t whole = strspn(text, DIGITS);
    const size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, DIGITS) : 0;
    return whole + fraction == 0 ? NULL : text + whole + (text[whole] == '.') + fraction;
}

/* Scripts print small numbers as 1e-05. */
static const char *skip_exponent(const char *text) {
    if (tolower((unsigned char)*text) != 'e')
        return text;
    const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
    return isdigit((unsigned char)*digits) ? digits + strspn(digits, DIGITS) : text;
}

bool gb_parse_radius(const char *text, double *radius, gb_error *error) {
    const char *end = end_of_decimal(text);
    if (end && *end == ',')
        return refuse(error, "write a fraction with a point, as in 2.5");
    if (end && tolower((unsigned char)*end) == 'x')
        return refuse(
            error, "give one number; for ImageMagick's RADIUSxSIGMA that is the sigma, as in -r 8 for 0x8");
    if (text[0] == '-' && end_of_decimal(text + 1))
        return refuse(error, "a radius cannot be negative");
    if (!end || *skip_exponent(end))
        return refuse(error, "it must be a plain number of pixels, such as 8 or 2.5");
    *radius = strtod(text, NULL);
    return *radius <= GPUBLUR_MAX_RADIUS || refuse(error, "a radius can be at most %d", GPUBLUR_MAX_RADIUS);
}

/* Reads a number, which may have a sign, and moves on. */
static bool take_number(const char **text, double *value) {
    const char *end = end_of_decimal(*text + (**text == '-' || **text == '+'));
    char digits[64];
    if (!end || skip_exponent(end) - *text >= (ptrdiff_t)sizeof digits)
        return false;
    /* A copy, since strtod would read the start of 0x10+0+0 as hexadecimal. */
    snprintf(digits, sizeof digits, "%.*s", (int)(skip_exponent(end) - *text), *text);
    *value = strtod(digits, NULL);
    *text = skip_exponent(end);
    return true;
}

bool gb_parse_size_or_share(const char *text, double *value, bool *is_share, gb_error *error) {
    enum {
        MOST_PERCENT = 1000
    };
    *is_share = strchr(text, '%');
    if (!*is_share)
        return gb_parse_radius(text, value, error);
    if (!take_number(&text, value) || strcmp(text, "%") != 0 || *value < 0 || *value > MOST_PERCENT)
        return refuse(error, "a share runs from 0%% to %d%%, as in 10%% or 2.5%%", MOST_PERCENT);
    *value /= 100;
    return true;
}

bool gb_parse_number(const char *text, double low, double high, double *value, gb_error *error) {
    return (take_number(&text, value) && !*text && *value >= low && *value <= high) ||
           refuse(error, "it must be a plain number from %g to %g", low, high);
}

static bool take_one_of(const char **text, const char *characters) {
    if (!**text || !strchr(characters, **text))
        return false;
    ++*text;
    return true;
}

static bool take_dimensions(const char **text, gpublur_region *region) {
    return take_number(text, &region->width) && take_one_of(text, "xX") && take_number(text, &region->height);
}

/* One that is left out is 0. */
static bool take_side(const char **text, uint32_t *side) {
    char *end = (char *)*text;
    const unsigned long long number = isdigit((unsigned char)**text) ? strtoull(*text, &end, 10) : 0;
    const bool is_sound = end == *text || (number > 0 && number <= GPUBLUR_MAX_RESIZED_SIDE);
    *side = (uint32_t)number;
    *text = end;
    return is_sound;
}

bool gb_parse_new_size(const char *text, gpublur_filter *filter, gb_error *error) {
    filter->width = filter->height = 0;
    if (strchr(text, '%')) {
        const bool valid = take_number(&text, &filter->scale) && strcmp(text, "%") == 0 &&
                           filter->scale > 0 && filter->scale <= 1e8;
        filter->scale /= 100;
        return valid || refuse(error, "a share is a number above 0, as in 50%%");
    }
    return (take_side(&text, &filter->width) && take_one_of(&text, "xX") &&
            take_side(&text, &filter->height) && !*text && filter->width + filter->height > 0) ||
           refuse(error,
                  "it must be WxH, Wx, xH or N%%, as in 1920x1080 or 800x, with sides from 1 to %d; --fit "
                  "crops or stretches",
                  GPUBLUR_MAX_RESIZED_SIDE);
}

static void skip_blanks(const char **text) {
    *text += strspn(*text, " \t\r\n");
}

static bool take_whole(const char **text, int32_t *value) {
    double number = 0;
    skip_blanks(text);
    const bool is_sound =
        take_number(text, &number) && number == floor(number) && fabs(number) <= GPUBLUR_MAX_RADIUS;
    *value = is_sound ? (int32_t)number : 0;
    return is_sound;
}

bool gb_parse_offset(const char *text, gpublur_filter *filter, gb_error *error) {
    return (take_whole(&text, &filter->offset_x) && take_one_of(&text, ",") &&
            take_whole(&text, &filter->offset_y) && !*text) ||
           refuse(error, "it must be X,Y in whole pixels, as in 4,8 or -2,0, and up to %d either way",
                  GPUBLUR_MAX_RADIUS);
}

/* Returns how many, or 0 for a row that is wrong. Commas and blanks together could be decimal commas. */
static uint32_t take_weights(const char **text, double *weights) {
    const bool has_commas = strcspn(*text, ",") < strcspn(*text, ";");
    for (uint32_t count = 0; count < GPUBLUR_MAX_MATRIX_SIDE;) {
        skip_blanks(text);
        if (!take_number(text, &weights[count]) || fabs(weights[count++]) > 1e12 ||
            !strchr(",; \t\r\n", **text))
            break;
        skip_blanks(text);
        if (!**text || **text == ';')
            return count;
        if (has_commas && !take_one_of(text, ","))
            break;
    }
    return 0;
}

bool gb_parse_weights(const char *text, double *weights, gpublur_filter *filter, gb_error *error) {
    filter->weights = weights;
    filter->weights_width = filter->weights_height = 0;
    do {
        const uint32_t count =
            filter->weights_height < GPUBLUR_MAX_MATRIX_SIDE ? take_weights(&text, weights) : 0;
        if (count == 0)
            return refuse(error, "it must be up to %d rows of as many numbers, as in \"1,2,1;2,4,2;1,2,1\"",
                          GPUBLUR_MAX_MATRIX_SIDE);
        if (filter->weights_height++ > 0 && count != filter->weights_width)
            return refuse(error, "row %u has %u numbers, and the first has %u", filter->weights_height, count,
                          filter->weights_width);
        filter->weights_width = count;
        weights += count;
        take_one_of(&text, ";");
        skip_blanks(&text);
    } while (*text);
    return (filter->weights_width % 2 && filter->weights_height % 2) ||
           refuse(error, "it is %ux%u, and both sides must be odd, so that it has a middle",
                  filter->weights_width, filter->weights_height);
}

/* Scripts that print "+%d" give +-5. */
static bool take_offset(const char **text, double *offset) {
    return (take_one_of(text, "+") || **text == '-') && take_number(text, offset);
}

bool gb_parse_region(const char *text, gpublur_region *region, gb_error *error) {
    *region = (gpublur_region){.scale = 1};
    const bool read = strchr(text, ',') ? take_number(&text, &region->x) && take_one_of(&text, ",") &&
                                              take_number(&text, &region->y) && take_one_of(&text, " ") &&
                                              take_dimensions(&text, region)
                                        : take_dimensions(&text, region) && take_offset(&text, &region->x) &&
                                              take_offset(&text, &region->y);
    if (!read || text[strspn(text, " \r\n")])
        return refuse(error, "it must be WxH+X+Y in pixels, as in 200x100+30+40, or 'X,Y WxH'");
    if (region->width <= 0 || region->height <= 0)
        return refuse(error, "the width and the height must be above 0");
    if (region->width < 1 && region->height < 1)
        return refuse(error, "that looks like shares of the picture; give it in pixels");
    return fmax(fmax(fabs(region->x), fabs(region->y)), fmax(region->width, region->height)) <=
               GPUBLUR_MAX_SIDE ||
           refuse(error, "it is beyond any picture");
}

/* As in CSS. */
static const char *hexadecimal_of(const char *colour) {
    static const char *const named[][2] = {{"black", "000"},   {"white", "fff"},  {"gray", "808080"},
                                           {"grey", "808080"}, {"red", "f00"},    {"green", "008000"},
                                           {"blue", "00f"},    {"yellow", "ff0"}, {"transparent", "0000"}};
    for (size_t i = 0; i < GB_COUNT(named); i++)
        if (gb_same_ignoring_case(colour, named[i][0]))
            return named[i][1];
    return colour + (colour[0] == '#');
}

bool gb_parse_colour(const char *text, float colour[4], gb_error *error) {
    const char *digits = hexadecimal_of(text);
    const size_t length = strlen(digits), each = length > 4 ? 2 : 1;
    if (strspn(digits, DIGITS "abcdefABCDEF") != length || length < 3 || length > 8 || length % each != 0)
        return refuse(error, "it must be hexadecimal, as in '#ff8800', or black, white, grey, red, green, "
                             "blue, yellow or transparent");
    colour[3] = 1;
    for (size_t c = 0; c < length / each; c++)
        colour[c] = (float)strtol((char[]){digits[c * each], digits[c * each + each - 1], '\0'}, NULL, 16) /
                    UINT8_MAX;
    return true;
}

bool gb_parse_integer(const char *text, uint64_t low, uint64_t high, uint64_t *value, gb_error *error) {
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || *value < low || *value > high)
        return refuse(error, "it must be a whole number from %" PRIu64 " to %" PRIu64, low, high);
    return true;
}

bool gb_parse_size(const char *text, uint64_t *bytes, gb_error *error) {
    static const char prefixes[] = "KMGT";
    const char *unit = end_of_decimal(text);
    const char *prefix = unit && *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    const char *rest = prefix ? unit + 1 : unit;
    if (!rest ||
        (*rest && !gb_same_ignoring_case(rest, "B") && !(prefix && gb_same_ignoring_case(rest, "iB"))))
        return refuse(error, "a size is a number and perhaps K, M, G or T, such as 512M");
    const double size = strtod(text, NULL) * (double)(prefix ? 1ULL << 10 * (prefix - prefixes + 1) : 1);
    if (size < 1 || size > (double)INT64_MAX)
        return refuse(error, "the size is out of range");
    *bytes = (uint64_t)size;
    return true;
}

bool gb_check_definition(const char *text, gb_error *error) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    const bool one_line = !strpbrk(end, "\r\n") && (!*end || end[strlen(end) - 1] != '\\');
    return (end > text && !isdigit((unsigned char)text[0]) && (!*end || *end == '=') && one_line) ||
           refuse(error, "it must be NAME or NAME=VALUE, on one line");
}

bool gb_parse_shard(const char *text, uint32_t *shard, uint32_t *shards, gb_error *error) {
    char *slash;
    const uint64_t index = strtoull(text, &slash, 10);
    uint64_t count;
    if (!isdigit((unsigned char)text[0]) || *slash != '/' ||
        !gb_parse_integer(slash + 1, 1, UINT32_MAX, &count, &(gb_error){0}))
        return refuse(error, "it must be K/N, as in 0/4 for the first of four");
    *shard = (uint32_t)index;
    *shards = (uint32_t)count;
    return index < count || refuse(error, "K counts from 0, so it can be %" PRIu64 " at most", count - 1);
}

bool gb_parse_choice(const char *text, const char *const *choices, int32_t *index, gb_error *error) {
    char list[256] = "";
    for (int32_t i = 0; choices[i]; i++) {
        if (gb_same_ignoring_case(text, choices[i])) {
            *index = i;
            return true;
        }
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s",
                 i == 0           ? ""
                 : choices[i + 1] ? ", "
                                  : " or ",
                 choices[i]);
    }
    return refuse(error, "it must be %s", list);
}

bool gb_check_classes(const char *text, gb_error *error) {
    int commas = 0;
    for (const char *c = text; *c; c++)
        commas += *c == ',';
    return (text[strspn(text, ", ")] && commas < GB_MAX_CLASSES) ||
           gb_fail_file(error, "it must be 1 to %d names or numbers, with commas between", GB_MAX_CLASSES);
}

bool gb_parse_mask_values(const char *text, gb_mask_values *values, gb_error *error) {
    values->all_but_zero = strcmp(text, "nonzero") == 0;
    if (values->all_but_zero)
        return true;
    gb_array list = {0};
    for (const char *next = text; next && !error->status;
         next = strchr(next, ',') ? strchr(next, ',') + 1 : NULL) {
        char word[16];
        uint64_t value;
        next += strspn(next, " ");
        snprintf(word, sizeof word, "%.*s", (int)strcspn(next, ","), next);
        if (gb_parse_integer(word, 0, GB_MAX_MASK_VALUE, &value, &(gb_error){0}))
            gb_array_append(&list, &value, sizeof value, 1, error);
        else
            gb_error_set(error, GPUBLUR_ERROR_INVALID,
                         "it must be nonzero, or whole numbers from 0 to %d with commas between",
                         GB_MAX_MASK_VALUE);
    }
    gb_array_sort(&list, sizeof(uint64_t));
    *values = (gb_mask_values){list.items, .count = list.count};
    return !error->status;
}
