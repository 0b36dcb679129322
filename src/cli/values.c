#include "cli/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
        return refuse(error, "a radius is a plain number of pixels, such as 8 or 2.5");
    *radius = strtod(text, NULL);
    return *radius <= GPUBLUR_MAX_RADIUS || refuse(error, "a radius can be at most %d", GPUBLUR_MAX_RADIUS);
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
    if (!rest || (*rest && strcasecmp(rest, "B") != 0 && !(prefix && strcasecmp(rest, "iB") == 0)))
        return refuse(error, "a size is a number and perhaps K, M, G or T, such as 512M");
    const double size = strtod(text, NULL) * (double)(prefix ? 1ULL << 10 * (prefix - prefixes + 1) : 1);
    if (size < 1 || size > (double)INT64_MAX)
        return refuse(error, "the size is out of range");
    *bytes = (uint64_t)size;
    return true;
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
        if (strcasecmp(text, choices[i]) == 0) {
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
