/* What the parts of a file job share. */
#ifndef GB_PIPELINE_RUNNING_JOB_H
#define GB_PIPELINE_RUNNING_JOB_H

#include "pipeline/file_job.h"

/* Different threads read, filter and write, so each has its own error. */
typedef struct gb_running_job {
    const gb_file_job *job;
    gpublur_context *context;
    gb_file_result *result;
    gb_source source;
    gb_output output;
    gb_fit fit;
    gb_writer writer;
    uint64_t claimed; /* of the job's budget */
    gb_error input_error, filter_error, output_error;
} gb_running_job;

bool gb_job_opens_output(gb_running_job *run);

/* Fails if this is over the limit, for an image of the result's size. */
bool gb_job_allows_memory(gb_running_job *run, uint64_t needed);
/* The same, and waits until other jobs leave that much. It replaces any earlier claim. */
bool gb_job_claims_memory(gb_running_job *run, uint64_t needed);
void gb_job_releases_memory(gb_running_job *run);

/* ---- A frame of an image file, into the open output ---- */

/* Prepares the source and the writer. */
bool gb_open_frame(gb_running_job *run);
gpublur_filter gb_filter_for(const gb_file_job *job, const gb_picture *picture);
bool gb_run_frame_in_bands(gb_running_job *run);

/* Whether nvJPEG has done the frame. If not, and there is no error, the frame is open again at its start. */
bool gb_run_frame_on_gpu(gb_running_job *run);

/* ---- With regions or a mask ---- */

bool gb_place_on_frame(gb_placed *placed, gb_running_job *run, bool keeps_units);
size_t gb_selection_memory_needed(const gb_running_job *run);

/* The whole of a frame, from JPEG to JPEG. */
bool gb_can_edit_jpeg(const gb_running_job *run);
bool gb_edit_jpeg(gb_running_job *run);

/* Leaves the source with the result, for gb_run_frame_in_bands to write. */
bool gb_edit_frame(gb_running_job *run);

/* ---- Video, from the open input ---- */

bool gb_run_video(gb_running_job *run);

#endif
