/* Strict parsers for the values of options. On failure `error` says what the value must be. */
#ifndef GB_CLI_VALUES_H
#define GB_CLI_VALUES_H

#include <stdint.h>

#include "base/error.h"

bool gb_parse_radius(const char *text, double *radius, gb_error *error);
bool gb_parse_integer(const char *text, uint64_t low, uint64_t high, uint64_t *value, gb_error *error);

/* Bytes, or with K, M, G or T, which are powers of 1024. */
bool gb_parse_size(const char *text, uint64_t *bytes, gb_error *error);

/* K/N, with K from 0. */
bool gb_parse_shard(const char *text, uint32_t *shard, uint32_t *shards, gb_error *error);

/* The index of `text` in a list that ends with NULL. */
bool gb_parse_choice(const char *text, const char *const *choices, int32_t *index, gb_error *error);

#endif
