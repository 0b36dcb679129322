/* The user's filter, for pixels as they are stored. */
#include <math.h>

#include "tool/formats/samples.h"
#include "tool/jobs/running_job.h"
#include "tool/metadata/turn.h"

/* From red, green, blue and alpha to the picture's channels. */
static void convert_colour(float colour[4], const gb_picture *picture) {
    if (gb_picture_is_grey(picture)) {
        colour[0] = fminf(gb_luma(colour[0], colour[1], colour[2]), 1);
        colour[1] = colour[3];
    }
    for (int c = 0; picture->colour.is_light && c < (gb_picture_is_grey(picture) ? 1 : 3); c++)
        colour[c] = gb_light_of_srgb(colour[c]);
    for (int c = 0; picture->premultiplied && c < picture->channels - 1; c++)
        colour[c] *= colour[3];
    if (picture->cmyk) /* black ink alone for black */
        colour[3] = colour[0] + colour[1] + colour[2] > 0;
}

gpublur_filter gb_filter_for(const gb_file_job *job, const gb_picture *picture) {
    gpublur_filter filter = job->filter;
    const gb_turn_kind turn = gb_turn_of(picture);
    if (picture->extra_is_data)
        filter.flags |= GPUBLUR_INDEPENDENT_ALPHA;
    if (picture->colour.is_light)
        filter.flags &= ~GPUBLUR_LINEAR;
    if (turn.sideways && filter.flags & GPUBLUR_USE_RADIUS_Y) {
        filter.radius = job->filter.radius_y;
        filter.radius_y = job->filter.radius;
    }
    filter.angle =
        (turn.sideways ? 90 - filter.angle : filter.angle) * (turn.from_right == turn.from_bottom ? 1 : -1);
    convert_colour(filter.color, picture);
    return filter;
}
