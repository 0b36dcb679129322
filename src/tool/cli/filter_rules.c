#include "tool/cli/filter_rules.h"

#include <math.h>

#include "base/text.h"
#include "lib/internal.h"
#include "tool/cli/messages.h"

static bool refuse_option(const gb_option *option, const gb_filter_kind *chosen) {
    char takers[128] = "";
    const gb_filter_kind *kind;
    for (int i = 0; (kind = gb_filter_kind_of(i)); i++)
        gb_add_to_list(takers, sizeof takers, ", ",
                       option->setting & ~kind->takes || kind->needs_source ? NULL : kind->name);
    return gb_usage_error("--%s does not apply to %s; it is for -f %s", option->name, chosen->name, takers);
}

static bool check_settings(const gb_command *command, const gb_filter_kind *kind) {
    for (const gb_option *option = gb_options; option->name; option++)
        if (option->setting & command->given & ~kind->takes && !(option->setting & ~command->given))
            return refuse_option(option, kind);
    return true;
}

static bool check_radius(double radius, const gb_filter_kind *kind) {
    if (radius > kind->max_radius)
        return gb_usage_error("the radius of %s can be %d at most", kind->name, kind->max_radius);
    return !kind->whole_radius || radius == floor(radius) ||
           gb_usage_error("the radius of %s must be a whole number", kind->name);
}

static bool check_sources(const gb_box_options *boxes, const gb_region_settings *regions) {
    const bool has_boxes = boxes->count > 0 || boxes->labels_path,
               has_masks = boxes->mask_path || boxes->masks_path;
    const gb_label_options *labels = &boxes->labels;
    if (has_boxes && has_masks)
        return gb_usage_error("give regions or a mask, not both");
    if (boxes->mask_path && boxes->masks_path)
        return gb_usage_error("give --mask or --masks, not both");
    if (!has_boxes && (labels->shape || boxes->has_pad || boxes->has_feather || regions->radius_is_share))
        return gb_usage_error("--shape, --pad, --feather and -r N%% are for --region and --regions");
    if (!boxes->labels_path &&
        (labels->classes || labels->has_min_score || boxes->has_origin || regions->hold))
        return gb_usage_error("--class, --min-score, --box-origin and --hold are for --regions");
    return has_masks || !gb_mask_holds_labels(&regions->mask_values) ||
           gb_usage_error("--mask-values is for --mask and --masks");
}

static bool check_regions(const gb_command *command) {
    const gb_file_job *job = &command->job;
    if (!check_sources(&command->boxes, &job->regions))
        return false;
    if (!job->regions.active &&
        (job->regions.inverted || job->regions.are_required || job->filter.kind == GPUBLUR_REDACT))
        return gb_usage_error("%s needs --region, --regions or --mask", job->regions.inverted ? "--invert"
                                                                        : job->regions.are_required
                                                                            ? "--require-regions"
                                                                            : "redact");
    if (job->regions.radius_is_share && job->filter.flags & GPUBLUR_USE_RADIUS_Y)
        return gb_usage_error("-r N%% is the same both ways, so it cannot go with --radius-y");
    return !(job->regions.active && job->expand) ||
           gb_usage_error("--expand cannot go with regions or a mask");
}

static bool choose_kernel(gb_command *command) {
    if (!command->kernel.path)
        return (command->kernel.definition_count == 0 && command->action != GB_ACTION_CHECK) ||
               gb_usage_error("-D and --check are for --kernel");
    if (command->has_filter || command->job.regions.active || command->action == GB_ACTION_BENCH)
        return gb_usage_error("--kernel cannot go with -f, regions, a mask or --bench");
    if (command->has_backend && command->options.backend == GPUBLUR_BACKEND_CPU)
        return gb_usage_error("--kernel runs only on the GPU, so it cannot go with -b cpu");
    if (command->has_backend && command->options.backend == GPUBLUR_BACKEND_OPENCL)
        return gb_usage_error("--kernel is CUDA C++, so it cannot go with -b opencl");
    command->job.filter.kind = GPUBLUR_KERNEL;
    command->options.backend = GPUBLUR_BACKEND_CUDA;
    return true;
}

bool gb_check_filter(gb_command *command) {
    gb_file_job *job = &command->job;
    const gb_box_options *boxes = &command->boxes;
    job->regions.active = boxes->count > 0 || boxes->labels_path || boxes->mask_path || boxes->masks_path;
    if (!choose_kernel(command))
        return false;
    const gb_filter_kind *kind = gb_filter_kind_of(job->filter.kind);
    if (!check_settings(command, kind) || !check_regions(command))
        return false;
    if (!job->regions.radius_is_share &&
        !(check_radius(job->filter.radius, kind) && check_radius(job->filter.radius_y, kind)))
        return false;
    if (command->has_no_amount)
        job->filter.radius = job->filter.radius_y = 0;
    return true;
}

bool gb_lacks_radius(const gb_command *command) {
    const gb_filter_kind *kind = gb_filter_kind_of(command->job.filter.kind);
    return kind->takes & GB_TAKES_RADIUS & ~command->given && !kind->needs_source;
}
