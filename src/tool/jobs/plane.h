/* Filtering one plane of a video frame. */
#ifndef GB_TOOL_JOBS_PLANE_H
#define GB_TOOL_JOBS_PLANE_H

#include "tool/jobs/running_job.h"

typedef struct gb_plane_filter {
    gb_running_job *run;
    const gb_video *video, *result;
    /* The rest starts as zeros. */
    gb_placed placed[GPUBLUR_MAX_STEPS][2]; /* for the first plane, and for the others */
    gb_buffer spare[2];                     /* for a plane with a black frame, or paired with alpha */
} gb_plane_filter;

/* Beside the frames. */
bool gb_weigh_planes(gb_plane_filter *planes, uint64_t *needed);

/* For each frame in turn, from 0. */
bool gb_plane_filter_prepare(gb_plane_filter *planes, int frame);
/* Whether the two frames may be one. */
bool gb_filters_planes_in_place(const gb_plane_filter *planes);

bool gb_filter_plane(gb_plane_filter *planes, int index, unsigned char *from_frame, unsigned char *to_frame);
void gb_plane_filter_free(gb_plane_filter *planes);

#endif
