/* What a job's filters mean for one plane of a video. In YUV black is not 0, and colour is a difference with
 * a sign. */
#ifndef GB_TOOL_JOBS_PLANE_STEPS_H
#define GB_TOOL_JOBS_PLANE_STEPS_H

#include "tool/formats/video/video.h"
#include "tool/jobs/steps.h"

/* Fails for steps that planes cannot take. */
bool gb_check_video_steps(const gb_steps *steps, const gb_video *video, gb_error *error);

/* From step `index`'s filter for the whole frame. */
gpublur_filter gb_filter_for_plane(gpublur_filter filter, const gb_sized_steps *sized, int index,
                                   const gb_video *video, const gb_plane *plane);

#endif
