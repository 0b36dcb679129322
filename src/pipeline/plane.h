/* Filtering one plane of a video frame. */
#ifndef GB_PIPELINE_PLANE_H
#define GB_PIPELINE_PLANE_H

#include "codec/video.h"
#include "pipeline/tally.h"

typedef struct gb_plane_filter {
    gpublur_context *context;
    gpublur_filter filter; /* for a plane of the frame's own size */
    gb_tally *tally;
    gb_error *error;
    gb_buffer framed[2];
} gb_plane_filter;

bool gb_filter_plane(gb_plane_filter *planes, const gb_plane *plane, unsigned char *from_frame,
                     unsigned char *to_frame);
void gb_plane_filter_free(gb_plane_filter *planes);

#endif
