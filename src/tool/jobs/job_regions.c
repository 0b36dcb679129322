/* A job's regions and masks against its input: whether they fit, how many it gets, and where they lie. */
#include <limits.h>
#include <stdlib.h>

#include "tool/jobs/running_job.h"

static const gb_region_settings *regions_of(const gb_running_job *run, int step) {
    return &run->job->steps.at[step].regions;
}

static bool blame_mask(gb_running_job *run, int step) {
    const gb_error *error = &run->own_masks[step]->error;
    return gb_fail(&run->input_error, error->status, "%.160s: %s", regions_of(run, step)->mask_path,
                   error->text);
}

bool gb_job_opens_masks(gb_running_job *run, gb_steps *steps) {
    for (int i = 0; i < steps->count; i++) {
        gb_region_settings *regions = &steps->at[i].regions;
        if (!regions->mask_path)
            continue;
        gb_mask_file *file = run->own_masks[i] = calloc(1, sizeof *file);
        if (!file)
            return gb_fail_memory(&run->input_error);
        if (!gb_mask_file_open(file, regions->mask_path, run->job->read, &regions->mask_values))
            return blame_mask(run, i);
        regions->mask = &file->mask;
        run->masks_memory += file->memory;
    }
    return true;
}

void gb_job_closes_masks(gb_running_job *run) {
    for (int i = 0; i < GPUBLUR_MAX_STEPS; i++) {
        if (run->own_masks[i])
            gb_mask_file_close(run->own_masks[i]);
        free(run->own_masks[i]);
    }
}

static bool read_own_mask(gb_running_job *run, int step) {
    gb_mask_file *file = run->own_masks[step];
    if (!file || !file->is_open)
        return true;
    if (!gb_mask_file_read(file, &regions_of(run, step)->mask_values,
                           gb_counts_any_coverage(&run->job->steps.at[step])))
        return blame_mask(run, step);
    /* In a data set, many a picture has nothing to hide. */
    gb_job_warns(run, file->is_black ? NULL : file->warning);
    return true;
}

bool gb_job_counts_regions(gb_running_job *run) {
    const gb_file_job *job = run->job;
    run->result->regions = 0;
    for (int i = 0; i < job->steps.count; i++) {
        const gb_region_settings *regions = regions_of(run, i);
        if (!read_own_mask(run, i) ||
            (run->frame != GB_STILL && !gb_check_frames(regions, INT_MAX, &run->input_error)))
            return false;
        run->result->regions += regions->mask
                                    ? !regions->mask->is_blank
                                    : gb_frame_label_count(gb_labels_of_frame(
                                          regions, job->read.first_frame_only ? run->frame : GB_STILL));
    }
    return !job->requires_regions || run->result->regions > 0 ||
           gb_fail_file(&run->input_error, "it gets no region, so --require-regions leaves it unwritten");
}

bool gb_job_saw_frames(gb_running_job *run, int frames) {
    for (int i = 0; run->frame != GB_STILL && !run->job->read.first_frame_only && i < run->job->steps.count;
         i++)
        if (!gb_check_frames(regions_of(run, i), frames, &run->input_error))
            return false;
    return true;
}

/* Once the size has changed, pixels no longer lie in a JPEG's coding units. */
gb_placing gb_placing_of_step(gb_running_job *run, const gb_picture *first, int step) {
    gb_picture *picture = &run->step_pictures[step];
    *picture = gb_picture_at_step(&run->sized, first, step);
    if (picture->width != first->width || picture->height != first->height) {
        picture->wraps_jpeg = false;
        picture->jpeg.components = 0;
    }
    return (gb_placing){picture, .frame = run->frame,
                        .redacts = run->job->steps.at[step].filter.kind == GPUBLUR_REDACT,
                        .keeps_units = run->route == GB_AS_JPEG_BLOCKS};
}

gb_placing gb_placing_on_frame(gb_running_job *run, int step) {
    return gb_placing_of_step(run, &run->source.reader.picture, step);
}

bool gb_place_on_frame(gb_placed *placed, gb_running_job *run, int step) {
    const gb_region_settings *regions = regions_of(run, step);
    if (regions->inverted && regions->count == 0 && !regions->mask)
        gb_job_warns(run, "it has no regions, so it is unchanged even with --invert");
    return gb_place_regions(placed, regions, gb_placing_on_frame(run, step), &run->input_error);
}
