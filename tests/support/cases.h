/* Random jobs. */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include "support/images.h"

typedef struct test_case {
    gpublur_filter filter;
    gpublur_image input, output; /* the output is a pattern for new_image_like */
    struct case_selection *selected;
    struct case_extras *extras;
    char description[640];
} test_case;

/* No side is longer than `longest`, and one of them is at most a quarter of that. */
typedef test_case case_maker(int number, int longest);

case_maker random_case;          /* a Gaussian or a box */
case_maker random_filter_case;   /* one of the other filters */
case_maker random_selected_case; /* any but redact, in rectangles or through a mask */

case_maker random_resize_case; /* a resize or a backdrop */
case_maker random_chain_case;  /* steps that do not magnify each other's errors much */
case_maker random_wild_case;   /* any steps, with selections and radius maps */

void free_case(test_case *t);

#endif
