/* Resizing is a float stage whose outputs each have weights of their own. As in Pillow, the kernel widens
 * when the image shrinks, and near the border it is cut off and normalised again. */
#include <math.h>

#include "lib/filters/support.h"
#include "lib/plan/elementary.h"
#include "lib/plan/weights.h"

/* One axis. Pixel i of the source spans i to i + 1, and output 0 begins at `offset`. */
typedef struct scaling {
    int source_size, size, method;
    double pitch, offset; /* in pixels of the source */
} scaling;

static double sinc(double x) {
    return x == 0 ? 1 : gb_sin_degrees(180 * x) / (M_PI * x);
}

/* Keys's, with a = -1/2. */
static double cubic(double x) {
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
}

/* A pixel counts if its centre is nearer than this to the output's. */
static double support_of(scaling s) {
    static const double widths[] = {[GPUBLUR_LANCZOS] = 3, [GPUBLUR_CUBIC] = 2, [GPUBLUR_TRIANGLE] = 1};
    return s.method == GPUBLUR_NEAREST ? 0.501
           : s.method == GPUBLUR_AREA  ? (s.pitch + 1) / 2
                                       : widths[s.method] * fmax(s.pitch, 1);
}

static double centre_of(scaling s, int output) {
    return s.offset + (output + 0.5) * s.pitch;
}

/* A centre that is meant to lie between two pixels takes the later, whichever way it was rounded. */
static double weight_of(scaling s, double centre, int pixel) {
    const double distance = fabs(pixel + 0.5 - centre), x = distance / fmax(s.pitch, 1);
    if (pixel < 0 || pixel >= s.source_size || distance >= support_of(s))
        return 0;
    switch (s.method) {
    case GPUBLUR_LANCZOS:
        return sinc(x) * sinc(x / 3);
    case GPUBLUR_CUBIC:
        return cubic(x);
    case GPUBLUR_TRIANGLE:
        return 1 - x;
    case GPUBLUR_AREA:
        return fmin(support_of(s) - distance, fmin(s.pitch, 1));
    default:
        return pixel == (int)(centre + 1e-8);
    }
}

static void fill_weights(const gb_axis *axis, scaling s, int output) {
    float *weights = axis->weights + (size_t)output * (size_t)axis->taps;
    double total = 0;
    for (int tap = 0; tap < axis->taps; tap++)
        total += weights[tap] = (float)weight_of(s, centre_of(s, output), gb_axis_first(axis, output) + tap);
    for (int tap = 0; tap < axis->taps; tap++)
        weights[tap] = (float)(weights[tap] / total);
}

/* The pace is rounded down, so no output begins after the first pixel that it needs. A stage with one tap
 * would be taken for one that leaves the axis alone. */
static bool make_axis(gb_axis *axis, scaling s) {
    if (s.size == s.source_size && s.pitch == 1)
        return gb_axis_identity(axis, s.size);
    *axis =
        (gb_axis){.source_size = s.source_size,
                  .size = s.size,
                  .taps = 2,
                  .step = (int)ceil(s.pitch),
                  .border = s.size,
                  .pace = (gb_int64)(s.pitch * (double)GB_PACE_ONE),
                  .start = (gb_int64)floor((centre_of(s, 0) - support_of(s) + 0.5) * (double)GB_PACE_ONE)};
    for (int output = 0; output < s.size; output++)
        axis->taps = gb_max(axis->taps, (int)ceil(centre_of(s, output) + support_of(s) - 0.5) -
                                            gb_axis_first(axis, output));
    if (!gb_axis_allocate(axis))
        return false;
    for (int output = 0; output < s.size; output++)
        fill_weights(axis, s, output);
    return true;
}

static scaling scaling_of(const gb_request *request, bool vertical) {
    const double across = (double)request->width / request->new_width,
                 down = (double)request->height / request->new_height;
    scaling s = {vertical ? request->height : request->width,
                 vertical ? request->new_height : request->new_width, request->method,
                 .pitch = request->crops ? fmin(across, down)
                          : vertical     ? down
                                         : across};
    s.offset = fmax((s.source_size - s.pitch * s.size) / 2, 0);
    return s;
}

static bool add_stage(gb_plan *plan, scaling x, scaling y) {
    gb_stage *stage = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    return stage && make_axis(&stage->x, x) && make_axis(&stage->y, y);
}

static scaling unchanged(int size) {
    return (scaling){size, size, .pitch = 1};
}

/* To shrink by much, the rows are shortened first. The many that each output needs are then small. */
bool gb_plan_resize(gb_plan *plan) {
    const double much = 6;
    const scaling x = scaling_of(&plan->request, false), y = scaling_of(&plan->request, true);
    if (x.pitch < much)
        return add_stage(plan, x, y);
    return add_stage(plan, x, unchanged(y.source_size)) && add_stage(plan, unchanged(x.size), y);
}

void gb_contain(int *width, int *height, int within_width, int within_height) {
    const double scale = fmin((double)within_width / *width, (double)within_height / *height);
    *width = gb_max((int)round(*width * scale), 1);
    *height = gb_max((int)round(*height * scale), 1);
}
