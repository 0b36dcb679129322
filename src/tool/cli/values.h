/* Strict parsers for the values of options. On failure `error` says what the value must be. */
#ifndef GB_TOOL_CLI_VALUES_H
#define GB_TOOL_CLI_VALUES_H

#include <stdint.h>

#include "base/error.h"
#include "tool/labels/regions.h"

bool gb_parse_radius(const char *text, double *radius, gb_error *error);
/* Pixels, as a radius, or a percentage, which becomes a share of 1. */
bool gb_parse_size_or_share(const char *text, double *value, bool *is_share, gb_error *error);
bool gb_parse_number(const char *text, double low, double high, double *value, gb_error *error);
bool gb_parse_integer(const char *text, uint64_t low, uint64_t high, uint64_t *value, gb_error *error);

/* Bytes, or with K, M, G or T, which are powers of 1024. */
bool gb_parse_size(const char *text, uint64_t *bytes, gb_error *error);

/* WxH+X+Y, or X,Y WxH. */
bool gb_parse_region(const char *text, gpublur_region *region, gb_error *error);

/* WxH, Wx, xH or N%. */
bool gb_parse_new_size(const char *text, gpublur_filter *filter, gb_error *error);

/* X,Y. */
bool gb_parse_offset(const char *text, gpublur_filter *filter, gb_error *error);

/* Rows with semicolons between, of numbers with commas or blanks between. `weights` has room for the most. */
bool gb_parse_weights(const char *text, double *weights, gpublur_filter *filter, gb_error *error);

/* A name, or RGB, RRGGBB or RRGGBBAA in hexadecimal, perhaps after a #. */
bool gb_parse_colour(const char *text, float colour[4], gb_error *error);

/* Names with commas between. */
bool gb_check_classes(const char *text, gb_error *error);

/* Whole numbers with commas between, or "nonzero". Free the list even if this fails. */
bool gb_parse_mask_values(const char *text, gb_mask_values *values, gb_error *error);

/* NAME, or NAME=VALUE on one line. */
bool gb_check_definition(const char *text, gb_error *error);

/* K/N, with K from 0. */
bool gb_parse_shard(const char *text, uint32_t *shard, uint32_t *shards, gb_error *error);

/* The index of `text` in a list that ends with NULL. */
bool gb_parse_choice(const char *text, const char *const *choices, int32_t *index, gb_error *error);

#endif
