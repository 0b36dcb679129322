/* A job's regions or mask against its input: whether they fit, and how many it gets. */
#include <limits.h>

#include "tool/jobs/running_job.h"

static bool blame_mask(gb_running_job *run) {
    const gb_error *error = &run->own_mask.error;
    return gb_fail(&run->input_error, error->status, "%.160s: %s", run->job->regions.mask_path, error->text);
}

bool gb_job_opens_mask(gb_running_job *run) {
    const gb_region_settings *regions = &run->job->regions;
    return !regions->mask_path ||
           gb_mask_file_open(&run->own_mask, regions->mask_path, run->job->read, &regions->mask_values) ||
           blame_mask(run);
}

static bool read_own_mask(gb_running_job *run) {
    const gb_region_settings *regions = &run->job->regions;
    if (!run->own_mask.is_open)
        return true;
    if (!gb_mask_file_read(&run->own_mask, &regions->mask_values, gb_counts_any_coverage(run->job)))
        return blame_mask(run);
    /* In a data set, many a picture has nothing to hide. */
    gb_job_warns(run, run->own_mask.is_black ? NULL : run->own_mask.warning);
    return true;
}

bool gb_job_counts_regions(gb_running_job *run) {
    const gb_file_job *job = run->job;
    const gb_region_settings *regions = &job->regions;
    if (!read_own_mask(run) ||
        (run->frame != GB_STILL && !gb_check_frames(regions, INT_MAX, &run->input_error)))
        return false;
    run->result->regions = regions->mask ? !regions->mask->is_blank
                                         : gb_frame_label_count(gb_labels_of_frame(
                                               regions, job->read.first_frame_only ? run->frame : GB_STILL));
    return !regions->are_required || run->result->regions > 0 ||
           gb_fail_file(&run->input_error, "it gets no region, so --require-regions leaves it unwritten");
}

bool gb_job_saw_frames(gb_running_job *run, int frames) {
    return run->frame == GB_STILL || run->job->read.first_frame_only ||
           gb_check_frames(&run->job->regions, frames, &run->input_error);
}
