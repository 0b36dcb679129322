/* cmocka, after the headers that it expects, and a seeded source of test data. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Else cmocka 1.1.5 defines a uintptr_t of its own under musl, and a wrong one. */
#define _UINTPTR_T_DEFINED /* NOLINT(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
#include <cmocka.h>

/* What ctest takes for "skipped". */
enum {
    EXIT_SKIPPED = 77
};

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct dice {
    uint64_t state;
} dice;

/* GPUBLUR_TEST_SEED moves every test to other cases. */
dice dice_for(int number);

/* From 0 to just under 1. */
double roll_fraction(dice *d);

/* 0 to sides - 1. */
int roll(dice *d, int sides);

#define PICK(d, array) (array)[roll(d, COUNT(array))]

/* `usual`, or GPUBLUR_TEST_CASES for a longer hunt. */
int case_count(int usual);

/* NULL unsets it. */
void set_variable(const char *name, const char *value);

/* Whether `check` holds in a forked child, within a minute. Skips the test where there is no fork. */
bool holds_after_fork(bool (*check)(void *), void *argument);

/* Zeroed. Ends the test run when out of memory. */
__attribute__((returns_nonnull)) void *allocate(size_t size);

#endif
