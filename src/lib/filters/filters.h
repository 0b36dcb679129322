/* The table of filters. A new filter is a row in table.c, a file here, and its kernel in
 * kernels/portable/filters. */
#ifndef GB_LIB_FILTERS_FILTERS_H
#define GB_LIB_FILTERS_FILTERS_H

#include "lib/plan/plan.h"

/* The settings that mean something to a filter. */
enum {
    GB_TAKES_RADIUS = 1 << 0,
    GB_TAKES_RADIUS_Y = 1 << 1,
    GB_TAKES_SIGMA = 1 << 2, /* its radius is one */
    GB_TAKES_EDGE = 1 << 3,
    GB_TAKES_PASSES = 1 << 4,
    GB_TAKES_AMOUNT = 1 << 5,
    GB_TAKES_THRESHOLD = 1 << 6,
    GB_TAKES_RANGE = 1 << 7,
    GB_TAKES_ANGLE = 1 << 8,
    GB_TAKES_COLOR = 1 << 9,
    GB_TAKES_SIZE = 1 << 10,
    GB_TAKES_FIT = 1 << 11,
    GB_TAKES_METHOD = 1 << 12,
    GB_TAKES_BRIGHTNESS = 1 << 13,
    GB_TAKES_CONTRAST = 1 << 14,
    GB_TAKES_SATURATION = 1 << 15,
    GB_TAKES_TONE = GB_TAKES_BRIGHTNESS | GB_TAKES_CONTRAST | GB_TAKES_SATURATION,
    GB_TAKES_OFFSET = 1 << 16,
    GB_TAKES_WEIGHTS = 1 << 17,
    GB_TAKES_MAP = 1 << 18
};

#define GB_MAX_AMOUNT 10
#define GB_MIN_RANGE 0.0001
#define GB_MAX_RANGE 1000
#define GB_MAX_TONE 1e6
#define GB_MAX_WEIGHT 1e12

typedef struct gb_filter_kind {
    const char *name;
    gb_planner *plan; /* NULL for one that only fills selections */
    unsigned takes;
    int max_radius;
    bool whole_radius;
    bool needs_source; /* and has no need of a radius */
    /* It is a weighted mean. Under a selection, the pixels that are kept then get a weight of 0. */
    bool is_mean;
    bool acts_without_radius; /* one of 0 does not make it a copy */
    bool mixes_channels;      /* even those that are not alpha */
    double reach;             /* in radii: no pixel further away counts. One more pixel is allowed for */
    double trial_radii[3];    /* for --doctor: one for each of its methods, as far as the first 0 */
} gb_filter_kind;

/* By gpublur_filter_kind. NULL past the last. */
const gb_filter_kind *gb_filter_kind_of(int kind);

/* In pixels, of all passes. */
int gb_filter_reach(int kind, double radius, int passes);

/* The same along one axis, with what the request's other settings add. */
int gb_request_reach(const gb_request *request, bool vertical);

/* The width of GPUBLUR_EXPAND's border, for a filter whose radii are in pixels. */
int gb_filter_border(const gpublur_filter *filter, bool vertical);

static inline bool gb_is_own_adjoint(int edge) {
    return edge != GB_CLAMP && edge != GB_MIRROR;
}

/* Multiplies the radii, and rounds those that have to be whole. */
void gb_request_scale(gb_request *request, double scale);

/* Whether the request changes more than the type of the samples. */
bool gb_request_filters(const gb_request *request);

/* The planner for any request. */
gb_planner gb_plan_request;

gb_planner gb_plan_adjoint, gb_plan_dither, gb_plan_resize, gb_plan_light, gb_plan_border;

/* The size of an image that has been scaled to lie within another. */
void gb_contain(int *width, int *height, int within_width, int within_height);

/* What a matrix's weights are divided by, unless it is 0. */
double gb_sum_of_weights(const double *weights, int count);

/* A stage of tone's, which keeps only what is above the request's threshold. */
gb_planner gb_plan_highlights;

#endif
