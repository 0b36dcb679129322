#include "tool/jobs/running_job.h"

#include <inttypes.h>

#include "base/text.h"
#include "os/process.h"
#include "tool/io/paths.h"

/* What no estimate counts: stacks, and the codecs' tables and small buffers. */
enum {
    JOB_OVERHEAD = 2 << 20
};

/* A copy that a salvage has patched up must never take the place of the original. */
bool gb_job_opens_output(gb_running_job *run) {
    const gb_file_job *job = run->job;
    run->output = (gb_output){.descriptor = -1, .scratch = -1, .error = &run->output_error};
    if (job->is_dry_run)
        return true;
    const bool opened =
        (!job->makes_folders || gb_make_folders_for(job->output_path, &run->output_error)) &&
        gb_output_open(&run->output, job->output_path, run->source.input.descriptor, &run->output_error);
    run->output.keeps_existing = job->keeps_existing;
    if (opened && job->read.salvage && run->output.replaces_input)
        return gb_fail_file(&run->output_error,
                            "is the input, and --salvage never works in place; give another output");
    return opened;
}

void gb_job_warns(gb_running_job *run, const char *warning) {
    gb_add_to_list(run->result->warning, sizeof run->result->warning, "; ",
                   warning && warning[0] ? warning : NULL);
}

void gb_warn_of_ignored_alpha(gb_running_job *run, bool has_alpha) {
    for (int i = 0; !has_alpha && i < run->job->steps.count; i++) {
        const gpublur_filter *filter = &run->job->steps.at[i].filter;
        if (filter->kind == GPUBLUR_REDACT && filter->flags & GPUBLUR_USE_COLOR && filter->color[3] < 1)
            gb_job_warns(run, "the alpha of --color is ignored, since the picture has none");
        if (filter->kind == GPUBLUR_SHADOW)
            gb_job_warns(
                run, "the picture has no alpha, so it hides its own shadow; --expand makes room for that");
    }
}

bool gb_job_has_room(const gb_running_job *run, uint64_t needed) {
    needed += run->job->other_memory + run->masks_memory;
    return needed <= run->job->read.max_memory && needed <= gb_address_space_limit();
}

static bool refuse_for_memory(gb_running_job *run, uint64_t needed) {
    const uint64_t own = run->job->read.max_memory, limit = needed > own ? own : gb_address_space_limit();
    return gb_fail(&run->filter_error, GPUBLUR_ERROR_LIMIT,
                   "%dx%d needs at least %" PRIu64 "M of memory, and the limit is %.6gM; raise %s",
                   run->result->width, run->result->height, (needed >> 20) + 1, (double)limit / (1 << 20),
                   needed > own ? "--max-memory" : "ulimit -v, which is below --max-memory");
}

bool gb_job_claims_memory(gb_running_job *run, uint64_t needed) {
    if (!gb_job_has_room(run, needed))
        return refuse_for_memory(run, needed + run->job->other_memory + run->masks_memory);
    needed += run->masks_memory;
    if (needed <= run->result->memory)
        return true;
    run->result->memory = needed;
    gb_job_releases_memory(run);
    if (run->job->budget)
        run->claimed = gb_budget_take(run->job->budget, needed + JOB_OVERHEAD);
    return true;
}

void gb_job_releases_memory(gb_running_job *run) {
    if (run->claimed > 0)
        gb_budget_give_back(run->job->budget, run->claimed);
    run->claimed = 0;
}

bool gb_weigh_filter(gb_running_job *run, const gpublur_filter *filter, const gpublur_image *from,
                     const gpublur_image *to, uint64_t *most) {
    uint64_t needed = 0;
    const gpublur_status status = gpublur_memory_needed(run->context, filter, from, to, &needed);
    *most = gb_max_size(*most, needed);
    return status == GPUBLUR_OK || gb_fail(&run->filter_error, status, "%s", gpublur_error(run->context));
}

bool gb_weigh_everywhere(gb_running_job *run, gpublur_filter filter, const gpublur_image *from,
                         const gpublur_image *to, uint64_t *most) {
    const gpublur_selection everything = {.struct_size = sizeof everything, .flags = GPUBLUR_INVERT};
    filter.selection = &everything;
    return gb_weigh_filter(run, &filter, from, to, most);
}

/* A mask is not placed for this, since that would take the memory that is yet to be granted. Nor are regions
 * that move, when all frames are weighed at once. */
bool gb_weigh_steps(gb_running_job *run, gpublur_filter *filters, const gb_picture *first, int frame,
                    const gpublur_image *from, const gpublur_image *to, uint64_t *most) {
    const gpublur_selection everything = {.struct_size = sizeof everything, .flags = GPUBLUR_INVERT};
    gb_placed placed[GPUBLUR_MAX_STEPS] = {0};
    uint64_t needed = 0, for_masks = 0;
    bool ok = true;
    for (int i = 0; ok && i < run->job->steps.count; i++) {
        const gb_region_settings *regions = &run->job->steps.at[i].regions;
        if (!regions->active)
            continue;
        gb_placing placing = gb_placing_of_step(run, first, i);
        placing.frame = frame;
        const size_t mask_bytes = gb_placing_memory_needed(regions, placing);
        const bool is_placed = mask_bytes == 0 && !(frame == GB_STILL && run->frame != GB_STILL &&
                                                    gb_regions_name_frames(regions));
        for_masks += mask_bytes;
        filters[i].selection = is_placed ? &placed[i].selection : &everything;
        ok = !is_placed || gb_place_regions(&placed[i], regions, placing, &run->input_error);
    }
    ok = ok && gb_weigh_filter(run, filters, from, to, &needed);
    for (int i = 0; i < run->job->steps.count; i++) {
        filters[i].selection = NULL;
        gb_placed_free(&placed[i]);
    }
    *most = gb_max_size(*most, needed + for_masks);
    return ok;
}
