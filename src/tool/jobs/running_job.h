/* What the parts of a file job share. */
#ifndef GB_TOOL_JOBS_RUNNING_JOB_H
#define GB_TOOL_JOBS_RUNNING_JOB_H

#include "tool/jobs/file_job.h"
#include "tool/jobs/mask_file.h"

/* How a frame gets from the reader to the writer. */
typedef enum gb_route {
    GB_IN_BANDS,
    GB_AS_JPEG_BLOCKS, /* regions, from JPEG to JPEG */
    GB_SELECTED,     /* any other regions, or extra channels: it is held whole, and edited as it is stored */
    GB_AROUND_NODATA /* the same, a channel at a time */
} gb_route;

/* Different threads read, filter and write, so each has its own error. */
typedef struct gb_running_job {
    const gb_file_job *job;
    gpublur_context *context;
    gb_file_result *result;
    gb_source source;
    gb_output output;
    gb_conversion conversion;
    gb_writer writer;
    gb_route route;
    int frame;            /* the present one's number, or GB_STILL */
    gb_sized_steps sized; /* for the present frame */
    gb_stored_steps stored;
    gb_picture step_pictures[GPUBLUR_MAX_STEPS]; /* for placings to point to */
    gb_mask_file *own_masks[GPUBLUR_MAX_STEPS];
    uint64_t masks_memory;
    bool avoids_nodata; /* on the way to the writer */
    uint64_t claimed;   /* of the job's budget */
    gb_error input_error, filter_error, output_error;
} gb_running_job;

bool gb_job_opens_output(gb_running_job *run);

void gb_job_warns(gb_running_job *run, const char *warning);
void gb_warn_of_ignored_alpha(gb_running_job *run, bool has_alpha);

/* ---- Regions ---- */

/* The headers of the job's own masks, which its steps are then given. From then on, their memory is part of
 * every claim. */
bool gb_job_opens_masks(gb_running_job *run, gb_steps *steps);
void gb_job_closes_masks(gb_running_job *run);

/* Once the first frame has its memory: reads those masks, and sees to --require-regions. */
bool gb_job_counts_regions(gb_running_job *run);

/* Fails if a region was for a later one. */
bool gb_job_saw_frames(gb_running_job *run, int frames);

/* For a step's regions, where the chain begins with `first`, or with the present frame. */
gb_placing gb_placing_of_step(gb_running_job *run, const gb_picture *first, int step);
gb_placing gb_placing_on_frame(gb_running_job *run, int step);
bool gb_place_on_frame(gb_placed *placed, gb_running_job *run, int step);

/* ---- Memory ---- */

bool gb_job_has_room(const gb_running_job *run, uint64_t needed);

/* Fails if this is over the limit, for an image of the result's size. Else waits until other jobs leave that
 * much, unless the job has claimed as much already. */
bool gb_job_claims_memory(gb_running_job *run, uint64_t needed);
void gb_job_releases_memory(gb_running_job *run);

/* Raises `most` to what gpublur_apply needs for such a job. */
bool gb_weigh_filter(gb_running_job *run, const gpublur_filter *filter, const gpublur_image *from,
                     const gpublur_image *to, uint64_t *most);

/* The same for the job's chain with its regions and masks, and with the masks that placing them makes. It
 * begins with `first`. */
bool gb_weigh_steps(gb_running_job *run, gpublur_filter *filters, const gb_picture *first, int frame,
                    const gpublur_image *from, const gpublur_image *to, uint64_t *most);

/* The same for any selection that may cover all of the image. */
bool gb_weigh_everywhere(gb_running_job *run, gpublur_filter filter, const gpublur_image *from,
                         const gpublur_image *to, uint64_t *most);

/* ---- A frame of an image file, into the open output. Each route can be weighed before it is taken. ---- */

/* Prepares the source and the writer. */
bool gb_open_frame(gb_running_job *run);

/* The job's chain for a picture of the present frame. It lasts until the next call. NULL on failure. */
gpublur_filter *gb_chain_for(gb_running_job *run, const gb_picture *picture);

/* The source adds the border of a filter that is alone. */
static inline bool gb_library_resizes(const gb_running_job *run) {
    const gpublur_filter *first = run->sized.filters;
    return run->sized.resizes && !(run->sized.count == 1 && first->flags & GPUBLUR_EXPAND);
}

/* What the chain makes of a picture that the source gives or holds. */
gb_picture gb_picture_after_steps(const gb_running_job *run, const gb_picture *picture);

/* For the routes that take only a job of one step. */
static inline gpublur_filter gb_only_filter(const gb_running_job *run, const gb_picture *picture) {
    return gb_filter_for(run->sized.filters[0], picture);
}

bool gb_weigh_bands(gb_running_job *run, uint64_t *needed);
bool gb_run_frame_in_bands(gb_running_job *run);

/* Before the header is read: whether the GPU's codec can be offered the file. */
bool gb_hold_for_gpu_codec(gb_running_job *run);

/* Whether it has done the frame. If not, and there is no error, the frame is still at its start. */
bool gb_run_frame_on_gpu(gb_running_job *run, bool is_held);

bool gb_can_edit_jpeg(const gb_running_job *run);
bool gb_weigh_jpeg_edit(gb_running_job *run, uint64_t *needed);
bool gb_edit_jpeg(gb_running_job *run);

/* For the two routes that hold the frame. The source is left with the result, for gb_run_frame_in_bands to
 * write. */
bool gb_weigh_edit(gb_running_job *run, uint64_t *needed);
bool gb_edit_frame(gb_running_job *run);

/* ---- Video, from the open input ---- */

bool gb_run_video(gb_running_job *run);

#endif
