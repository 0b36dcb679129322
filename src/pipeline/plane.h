/* Filtering one plane of a video frame. */
#ifndef GB_PIPELINE_PLANE_H
#define GB_PIPELINE_PLANE_H

#include "pipeline/file_job.h"

typedef struct gb_plane_filter {
    gpublur_context *context;
    const gb_file_job *job;
    const gb_video *video;
    gb_tally *tally;
    gb_error *error;
    /* The rest starts as zeros. */
    gpublur_filter filter; /* for a plane of the frame's own size */
    gb_placed placed[2];   /* for the first plane, and for the others */
    gb_buffer framed[2];
} gb_plane_filter;

bool gb_plane_filter_prepare(gb_plane_filter *planes);
bool gb_filter_plane(gb_plane_filter *planes, const gb_plane *plane, unsigned char *from_frame,
                     unsigned char *to_frame);
void gb_plane_filter_free(gb_plane_filter *planes);

#endif
