/* One validated step of a job, with every default filled in. */
#ifndef GB_LIB_PLAN_REQUEST_H
#define GB_LIB_PLAN_REQUEST_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/plan/edge.h"
#include "lib/plan/pixel.h"

/* Steps that the library adds to a chain, around those that were asked for. */
typedef enum gb_helper {
    GB_NO_HELPER,
    GB_TO_LIGHT, /* between steps samples are floats, for which there are no tables of the sRGB curve */
    GB_FROM_LIGHT,
    GB_BORDER /* a transparent one, out to the request's new size */
} gb_helper;

/* An image of one channel that goes with the input: a radius map, or a mask. */
typedef struct gb_map {
    int width, height; /* 0 if there is none */
    int type, max;
    int layer;
} gb_map;

/* It has no padding, so requests compare as bytes. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
typedef struct gb_request {
    double radius_x, radius_y;
    double amount, threshold, range, angle;
    double brightness, contrast, saturation;
    /* These two are valid only while the plan is made. The hash is of what one points to. */
    const char *user_source;
    const double *weights;
    uint64_t content_hash;
    int64_t blue_first;
    int weights_width, weights_height;
    int kind, helper, passes, edge, edge_y;
    int linear, weighted, has_alpha, premultiplied;
    int width, height, channels;
    int new_width, new_height; /* 0 unless the step changes the size */
    int crops, method;
    int offset_x, offset_y;
    float colour[GB_MAX_CHANNELS]; /* for tone and shadow; in linear light if the filter is */
    float middle_grey;             /* what a high pass adds, as a share of full scale */
    gb_map map;
    int has_mask, inverts_mask; /* the map is then that */
    int input_type, input_max;
    int output_type, output_max;
    int dither;     /* the output above is then not the last: a further stage takes it to 8 bits */
    int is_adjoint; /* and an edge is one that makes that differ from the filter itself */

    /* For the parts of a larger job. */
    int keeps_working_values; /* the output is those, as floats */
    int is_repeatable;        /* float output is the same to the bit everywhere, for magnitudes up to 2^13 */
    int is_finite; /* its floats come from integers and end as such, so none is NaN, and their last bit does
                      not show */
    int is_a_step; /* of several */
} gb_request;
#pragma GCC diagnostic pop

static inline int gb_output_width(const gb_request *request) {
    return request->new_width ? request->new_width : request->width;
}

static inline int gb_output_height(const gb_request *request) {
    return request->new_height ? request->new_height : request->height;
}

static inline int gb_request_edge(const gb_request *request, bool vertical) {
    return vertical ? request->edge_y : request->edge;
}

/* Beyond an image's zero edge lies black, of the coverage at that edge. `asked` has the image's edges. */
static inline gb_request gb_with_edges_of_coverage(gb_request request, const gb_request *asked) {
    request.edge = asked->edge == GB_ZERO ? GB_CLAMP : request.edge;
    request.edge_y = asked->edge_y == GB_ZERO ? GB_CLAMP : request.edge_y;
    return request;
}

static inline bool gb_may_not_be_finite(const gb_request *request) {
    return !request->is_finite && (request->input_type == GB_F32 || request->output_type == GB_F32);
}

/* Whether working colour is multiplied by alpha. */
static inline bool gb_colour_carries_alpha(const gb_request *request) {
    return request->weighted || request->premultiplied;
}

#endif
