/* Random jobs. */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include "support/images.h"

typedef struct test_case {
    gpublur_filter filter;
    gpublur_image input, output; /* the output is a pattern for new_image_like */
    struct case_selection *selected;
    char description[320];
} test_case;

/* No side is longer than `longest`, and one of them is at most a quarter of that. */
typedef test_case case_maker(int number, int longest);

case_maker random_case;          /* a Gaussian or a box */
case_maker random_filter_case;   /* one of the other filters */
case_maker random_selected_case; /* any but redact, in rectangles or through a mask */

void free_case(test_case *t);

#endif
