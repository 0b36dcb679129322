/* The true resize, and the sizes that filters give. */
#ifndef TESTS_SUPPORT_REFERENCE_RESIZE_H
#define TESTS_SUPPORT_REFERENCE_RESIZE_H

#include "support/reference_filters.h"

/* Each makes a new image. */
true_image true_resize(const true_image *image, const gpublur_filter *filter);
true_image with_border(const true_image *image, int across, int down);

#endif
