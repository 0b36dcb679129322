#include "tool/cli/filter_rules.h"

#include <math.h>

#include "base/text.h"
#include "lib/internal.h"
#include "tool/cli/messages.h"

/* One step, and where its fault goes. */
typedef struct rules {
    gb_job_step *step;
    const gb_step_options *options;
    gb_error error;
} rules;

#define refuse(r, ...) gb_fail_file(&(r)->error, __VA_ARGS__)

static bool refuse_option(rules *r, const gb_option *option, const gb_filter_kind *chosen) {
    char takers[192] = "";
    const gb_filter_kind *kind;
    for (int i = 0; (kind = gb_filter_kind_of(i)); i++)
        gb_add_to_list(takers, sizeof takers, ", ",
                       option->setting & ~kind->takes || kind->needs_source ? NULL : kind->name);
    return refuse(r, "--%s does not apply to %s; it is for -f %s%s", option->name, chosen->name, takers,
                  r->options->has_second_filter ? "; put --then between two filters" : "");
}

static bool check_settings(rules *r, const gb_filter_kind *kind) {
    const unsigned given = r->options->given,
                   missing = kind->takes & ~given & (GB_TAKES_SIZE | GB_TAKES_WEIGHTS);
    for (const gb_option *option = gb_options; option->name; option++)
        if (option->setting & given & ~kind->takes && !(option->setting & ~given))
            return refuse_option(r, option, kind);
    return !missing || refuse(r, "%s needs %s", kind->name,
                              missing & GB_TAKES_SIZE ? "--size, such as 1920x1080, 800x or 50%"
                                                      : "--weights, such as \"1,2,1;2,4,2;1,2,1\"");
}

static bool check_radius(rules *r, double radius, const gb_filter_kind *kind) {
    if (r->options->radius_map_path && radius > GPUBLUR_MAX_MAPPED_RADIUS)
        return refuse(r, "with --radius-map the radius can be %d at most", GPUBLUR_MAX_MAPPED_RADIUS);
    if (radius > kind->max_radius)
        return refuse(r, "the radius of %s can be %d at most", kind->name, kind->max_radius);
    return !kind->whole_radius || radius == floor(radius) ||
           refuse(r, "the radius of %s must be a whole number", kind->name);
}

static bool check_sources(rules *r) {
    const gb_box_options *boxes = &r->options->boxes;
    const gb_region_settings *regions = &r->step->regions;
    const bool has_boxes = boxes->count > 0 || boxes->labels_path,
               has_masks = boxes->mask_path || boxes->masks_path;
    const gb_label_options *labels = &boxes->labels;
    if (has_boxes && has_masks)
        return refuse(r, "give regions or a mask, not both");
    if (boxes->mask_path && boxes->masks_path)
        return refuse(r, "give --mask or --masks, not both");
    if (!has_boxes && (labels->shape || boxes->has_pad || boxes->has_feather))
        return refuse(r, "--shape, --pad and --feather are for --region and --regions");
    if (!boxes->labels_path &&
        (labels->classes || labels->has_min_score || boxes->has_origin || regions->hold))
        return refuse(r, "--class, --min-score, --box-origin and --hold are for --regions");
    return has_masks || !gb_mask_holds_labels(&regions->mask_values) ||
           refuse(r, "--mask-values is for --mask and --masks");
}

static bool check_regions(rules *r, const gb_filter_kind *kind) {
    const gb_region_settings *regions = &r->step->regions;
    const uint32_t flags = r->step->filter.flags;
    if (!regions->active && (regions->inverted || r->step->filter.kind == GPUBLUR_REDACT))
        return refuse(r, "%s needs --region, --regions or --mask", regions->inverted ? "--invert" : "redact");
    if (regions->radius_is_share && flags & GPUBLUR_USE_RADIUS_Y)
        return refuse(r, "-r N%% is the same both ways, so it cannot go with --radius-y");
    if (kind->takes & GB_TAKES_SIZE && (regions->active || flags & GPUBLUR_EXPAND))
        return refuse(r, "%s takes no regions, mask or --expand; give those a step of their own, with --then",
                      kind->name);
    return !r->options->radius_map_path ||
           !(regions->active || flags & (GPUBLUR_USE_RADIUS_Y | GPUBLUR_EXPAND)) ||
           refuse(r, "--radius-map cannot go with regions, a mask, --radius-y or --expand");
}

/* What the options mean together. Without boxes, a share is one of the picture. */
static void complete(rules *r) {
    gpublur_filter *filter = &r->step->filter;
    gb_region_settings *regions = &r->step->regions;
    if (regions->radius_is_share && r->options->boxes.count == 0 && !r->options->boxes.labels_path) {
        filter->flags |= GPUBLUR_RELATIVE_RADIUS;
        regions->radius_is_share = false;
    }
    if (regions->is_panorama && gb_filter_kind_of(filter->kind)->takes & GB_TAKES_EDGE) {
        filter->edge = r->options->has_edge ? filter->edge : GPUBLUR_EDGE_WRAP;
        filter->flags |= GPUBLUR_USE_EDGE_Y;
    }
    if (r->options->has_no_amount) {
        filter->kind = GPUBLUR_UNSHARP;
        filter->radius = filter->radius_y = 0;
    }
}

static bool check_step(rules *r) {
    const gb_box_options *boxes = &r->options->boxes;
    gb_job_step *step = r->step;
    step->regions.active = boxes->count > 0 || boxes->labels_path || boxes->mask_path || boxes->masks_path;
    if (r->options->has_kernel && (r->options->has_filter || step->regions.active))
        return refuse(r, "--kernel cannot go with -f, regions, a mask or --bench");
    step->filter.kind = r->options->has_kernel ? GPUBLUR_KERNEL : step->filter.kind;
    const gb_filter_kind *kind = gb_filter_kind_of(step->filter.kind);
    if (!check_settings(r, kind) || !check_sources(r) || !check_regions(r, kind) ||
        !(step->regions.radius_is_share ||
          (check_radius(r, step->filter.radius, kind) && check_radius(r, step->filter.radius_y, kind))))
        return false;
    complete(r);
    return true;
}

static bool say_fault(const gb_command *command, int index, gb_error cause) {
    gb_error error = {0};
    gb_blame_step(&error, cause, &command->job.steps, index);
    return gb_usage_error("%s", error.text);
}

static bool choose_backend_for_kernel(gb_command *command) {
    if (!command->kernel.path)
        return (command->kernel.definition_count == 0 && command->action != GB_ACTION_CHECK) ||
               gb_usage_error("-D and --check are for --kernel");
    if (command->action == GB_ACTION_BENCH)
        return gb_usage_error("--kernel cannot go with -f, regions, a mask or --bench");
    if (command->has_backend && command->options.backend == GPUBLUR_BACKEND_CPU)
        return gb_usage_error("--kernel runs only on the GPU, so it cannot go with -b cpu");
    if (command->has_backend && command->options.backend == GPUBLUR_BACKEND_OPENCL)
        return gb_usage_error("--kernel is CUDA C++, so it cannot go with -b opencl");
    command->options.backend = GPUBLUR_BACKEND_CUDA;
    return true;
}

static bool redacts_too_late(const gb_steps *steps, int index) {
    bool are_spread = false;
    for (int i = 0; i < index; i++)
        are_spread |= steps->at[i].filter.kind != GPUBLUR_REDACT && steps->at[i].filter.kind != GPUBLUR_TONE;
    return are_spread && steps->at[index].filter.kind == GPUBLUR_REDACT && steps->at[index].regions.pad == 0;
}

bool gb_check_filter(gb_command *command) {
    gb_steps *steps = &command->job.steps;
    if (!choose_backend_for_kernel(command))
        return false;
    for (int i = 0; i < steps->count; i++) {
        rules r = {&steps->at[i], .options = &command->steps[i]};
        r.step->regions.is_panorama = command->is_panorama;
        if (!check_step(&r))
            return say_fault(command, i, r.error);
        if (r.options->has_second_filter && !command->quiet)
            gb_say("warning: a second -f replaces the first; to run both, put --then between them");
        if (redacts_too_late(steps, i) && !command->quiet)
            gb_say("warning: step %d redacts after pixels have been spread, so traces can lie outside its "
                   "regions; "
                   "redact first, or add --pad",
                   i + 1);
    }
    if (command->job.requires_regions && !gb_steps_have_regions(steps))
        return gb_usage_error("--require-regions needs --region, --regions or --mask");
    return !(gb_steps_have_regions(steps) && gb_steps_have_flag(steps, GPUBLUR_EXPAND)) ||
           gb_usage_error("--expand cannot go with regions or a mask");
}

bool gb_lacks_radius(const gb_command *command, int step) {
    const gb_filter_kind *kind = gb_filter_kind_of(command->job.steps.at[step].filter.kind);
    return kind->takes & GB_TAKES_RADIUS & ~command->steps[step].given && !kind->needs_source;
}

bool gb_check_radii_are_given(const gb_command *command) {
    for (int i = 0; i < command->job.steps.count; i++)
        if (gb_lacks_radius(command, i))
            return say_fault(
                command, i,
                (gb_error){
                    GPUBLUR_ERROR_INVALID,
                    "give the size of the filter with -r, as in: gpublur in.png out.png -r 8; see --help"});
    return true;
}
