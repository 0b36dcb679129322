#include "tool/commands/regions.h"

#include "tool/cli/messages.h"
#include "tool/commands/matching.h"
#include "tool/io/paths.h"
#include "tool/io/unicode.h"

typedef struct gb_step_regions {
    const gb_command *command;
    const gb_job_step *step;
    const gb_box_options *boxes;
    gb_label *given;     /* by --region */
    gb_labels labels;    /* of --regions; or the masks of --masks, as subjects */
    gb_mask_file shared; /* of --mask or --radius-map */
    uint64_t memory;
} step_regions;

/* ---- Loading ---- */

static int load_mask(step_regions *regions) {
    const gb_command *command = regions->command;
    const gb_file_job *job = &command->job;
    const char *name = gb_input_name(regions->boxes->mask_path);
    gb_mask_file *file = &regions->shared;
    if (!gb_mask_file_open(file, regions->boxes->mask_path, job->read, &regions->step->regions.mask_values) ||
        !(file->memory > job->read.max_memory || gb_mask_file_read(file, &regions->step->regions.mask_values,
                                                                   gb_counts_any_coverage(regions->step))))
        return gb_report_failure(name, &file->error);
    if (file->warning[0] && !command->quiet)
        gb_say("%s: warning: %s", name, file->warning);
    regions->memory = file->memory;
    return GB_EXIT_OK;
}

/* It is read as a mask is, but any brightness will do. A job may need a turned copy. */
static int load_radius_map(step_regions *regions, const char *path) {
    const gb_read_settings *settings = &regions->command->job.read;
    const gb_mask_values brightness = {0};
    gb_mask_file *file = &regions->shared;
    if (!gb_mask_file_open(file, path, *settings, &brightness) ||
        !(file->memory <= settings->max_memory ||
          gb_fail(&file->error, GPUBLUR_ERROR_LIMIT, "it is over the memory limit; raise --max-memory")) ||
        !gb_mask_file_read(file, &brightness, true))
        return gb_report_failure(gb_input_name(path), &file->error);
    if (file->is_black && !regions->command->quiet)
        gb_say("%s: warning: the radius map is black, so nothing is blurred", gb_input_name(path));
    regions->memory = 2 * file->mask.samples.size;
    return GB_EXIT_OK;
}

static bool selects_nothing(const gb_labels *labels) {
    for (size_t i = 0; i < labels->subjects.count; i++)
        if (gb_subject_at(labels, i)->last)
            return false;
    return true;
}

static void say_warnings(const gb_labels *labels, const char *path) {
    for (const gb_label_warning *w = labels->warnings;
         w < labels->warnings + GB_MAX_LABEL_WARNINGS && w->kind; w++)
        gb_say(w->count > 1 ? "%s: warning: %s; so for %zu more" : "%s: warning: %s", gb_input_name(w->file),
               w->message.text, w->count - 1);
    if (selects_nothing(labels))
        gb_say("%s: warning: the labels select nothing at all; --require-regions makes that an error",
               gb_input_name(path));
}

static int load_labels(step_regions *regions) {
    const gb_command *command = regions->command;
    const gb_box_options *options = regions->boxes;
    gb_labels *labels = &regions->labels;
    gb_error error = {0};
    labels->options = options->labels;
    labels->options.is_for_many = command->action == GB_ACTION_BATCH;
    labels->options.max_memory = command->job.read.max_memory;
    if (!(options->masks_path ? gb_labels_list_masks(labels, options->masks_path, &error)
                              : gb_labels_read(labels, options->labels_path, &error)))
        return gb_report_failure(gb_input_name(labels->last_file), &error);
    if (options->labels_path && !command->quiet)
        say_warnings(labels, options->labels_path);
    regions->memory = gb_labels_memory(labels);
    return GB_EXIT_OK;
}

static int report_lack_of_memory(const gb_command *command) {
    return gb_report_failure(command->action == GB_ACTION_BATCH ? command->batch.folder
                                                                : gb_input_name(command->job.input_path),
                             &(gb_error){GPUBLUR_ERROR_MEMORY, "out of memory"});
}

static int load(step_regions *regions, const gb_step_options *step) {
    const gb_box_options *options = regions->boxes;
    if (options->count > 0 && !(regions->given = calloc(options->count, sizeof(gb_label))))
        return report_lack_of_memory(regions->command);
    for (size_t i = 0; i < options->count; i++)
        regions->given[i] = (gb_label){options->regions[i], .frame = GB_EVERY_FRAME};
    return step->radius_map_path                         ? load_radius_map(regions, step->radius_map_path)
           : options->mask_path                          ? load_mask(regions)
           : options->labels_path || options->masks_path ? load_labels(regions)
                                                         : GB_EXIT_OK;
}

/* ---- Matching ---- */

/* Such a subject is the only one. */
static bool are_for_any_image(const gb_labels *labels) {
    return labels->subjects.count == 1 && gb_subject_at(labels, 0)->naming == GB_ANY_IMAGE;
}

static uint64_t hash_of_stem(const char *path) {
    const char *name = gb_last_name(path), *backslash = strrchr(name, '\\');
    name = backslash ? backslash + 1 : name;
    return gb_hash_name(name, gb_stem_length(name), true);
}

static void warn_of_other_name(const gb_subject *subject, const gb_entry *input) {
    const uint64_t own = hash_of_stem(input->path);
    if (subject->name[0] && input->identity && hash_of_stem(subject->name) != own &&
        hash_of_stem(subject->file) != own)
        gb_say("%s: warning: it says that it is for \"%s\"", gb_input_name(subject->file), subject->name);
}

static int by_origin(const void *a, const void *b) {
    const gb_subject *first = a, *second = b;
    const int by_file = strcmp(first->file, second->file);
    return by_file ? by_file : gb_compare_keys(first->line, second->line);
}

/* Those that have no region leave nothing visible. Returns how many others there are. */
static size_t say_strays(gb_labels *labels, size_t count, bool counts_all) {
    const size_t most_shown = counts_all ? 1 : 10;
    size_t strays = 0;
    qsort(labels->subjects.items, count, sizeof(gb_subject), by_origin);
    for (const gb_subject *subject = gb_subject_at(labels, 0); subject < gb_subject_at(labels, count);
         subject++)
        if ((subject->last || counts_all) && strays++ < most_shown)
            gb_say("%s: \"%s\" matches no input, so nothing was done; %s",
                   gb_subject_origin(subject, (char[GB_PATH_MAX + 32]){0}), subject->name,
                   counts_all ? "no label is for this image" : "mend or remove it");
    if (strays > most_shown && !counts_all)
        gb_say("nor do the labels of %zu more images", strays - most_shown);
    return strays;
}

/* One image may be done with the labels of many, but some have to be its own. A stray mask leaves nothing
 * visible, since every image needs one. */
static int judge_strays(step_regions *regions) {
    const gb_command *command = regions->command;
    gb_labels *labels = &regions->labels;
    const size_t strays = gb_array_search(&labels->subjects, sizeof(gb_subject), 1);
    const bool is_batch = command->action == GB_ACTION_BATCH;
    if (strays > 0 && regions->boxes->masks_path && is_batch && !command->quiet)
        gb_say(strays > 1 ? "%s: warning: it is the mask of no input; so for %zu more"
                          : "%s: warning: it is the mask of no input",
               gb_subject_at(labels, 0)->file, strays - 1);
    if (strays == 0 || regions->boxes->masks_path || (!is_batch && strays < labels->subjects.count))
        return GB_EXIT_OK;
    return say_strays(labels, strays, !is_batch) > 0 ? GB_EXIT_FAILED : GB_EXIT_OK;
}

static int match(step_regions *regions, const gb_list *inputs) {
    gb_labels *labels = &regions->labels;
    const bool is_batch = regions->command->action == GB_ACTION_BATCH;
    if (are_for_any_image(labels) && !is_batch && !regions->command->quiet)
        warn_of_other_name(gb_subject_at(labels, 0), inputs->entries[0]);
    if (labels->subjects.count == 0 || are_for_any_image(labels))
        return GB_EXIT_OK;
    const int status = gb_match_subjects(labels, inputs, is_batch);
    return status == GB_EXIT_OK ? judge_strays(regions) : status;
}

/* ---- Giving ---- */

typedef struct range {
    size_t first, end;
} range;

static range subjects_of(const gb_labels *labels, const gb_entry *input) {
    if (are_for_any_image(labels) || !input->identity)
        return (range){0, are_for_any_image(labels)};
    return (range){gb_array_search(&labels->subjects, sizeof(gb_subject), input->identity),
                   gb_array_search(&labels->subjects, sizeof(gb_subject), input->identity + 1)};
}

static bool names(const step_regions *regions, const gb_entry *input) {
    const range own = subjects_of(&regions->labels, input);
    bool has_any = false;
    for (size_t i = own.first; i < own.end; i++)
        has_any |= gb_subject_at(&regions->labels, i)->last > 0;
    return has_any && !are_for_any_image(&regions->labels);
}

static void warn_of_none(const step_regions *regions) {
    const gb_command *command = regions->command;
    if (regions->boxes->masks_path && !command->quiet)
        gb_say("%s: warning: the masks select nothing at all; --require-regions makes that an error",
               regions->boxes->masks_path);
}

static bool give_mask(const gb_labels *labels, const gb_entry *input, gb_region_settings *settings,
                      gb_error *error) {
    const range own = subjects_of(labels, input);
    if (own.first == own.end)
        return gb_fail_file(error,
                            "it has no mask: the folder of --masks has no image with its path and stem");
    settings->mask_path = gb_subject_at(labels, own.first)->file;
    if (own.end > own.first + 1)
        return gb_fail_file(error, "its mask could be %.150s or %.150s; remove one", settings->mask_path,
                            gb_subject_at(labels, own.first + 1)->file);
    return gb_look_at(settings->mask_path).identity != input->identity ||
           gb_fail_file(error, "it would be its own mask; keep the masks in a folder of their own");
}

static bool take_statements(gb_region_settings *settings, const gb_subject *subject, gb_error *error) {
    const gb_subject *other = settings->sized;
    settings->caveat = subject->caveat ? subject->caveat : settings->caveat;
    if (subject->width == 0)
        return true;
    settings->sized = subject;
    return !other || (other->width == subject->width && other->height == subject->height) ||
           gb_fail_file(error, "its labels give it two sizes, %dx%d and %dx%d", other->width, other->height,
                        subject->width, subject->height);
}

static int by_frame(const void *a, const void *b) {
    const int first = (*(const gb_label *const *)a)->frame, second = (*(const gb_label *const *)b)->frame;
    return (first > second) - (first < second);
}

static bool give_labels(const step_regions *regions, const gb_entry *input, gb_region_settings *settings,
                        gb_error *error) {
    const gb_labels *labels = &regions->labels;
    const range own = subjects_of(labels, input);
    gb_array list = {0};
    for (size_t i = 0; i < regions->boxes->count; i++)
        gb_array_append(&list, &(const gb_label *){&regions->given[i]}, sizeof(gb_label *), 1, error);
    for (size_t i = own.first; i < own.end && take_statements(settings, gb_subject_at(labels, i), error); i++)
        for (const gb_label *label = gb_label_numbered(labels, gb_subject_at(labels, i)->last); label;
             label = gb_label_numbered(labels, label->before))
            gb_array_append(&list, &label, sizeof(gb_label *), 1, error);
    if (list.count > 1)
        qsort(list.items, list.count, sizeof(gb_label *), by_frame);
    settings->store = labels;
    settings->labels = list.items;
    settings->count = list.count;
    return !error->status;
}

/* ---- For all steps ---- */

static step_regions *end_of(const gb_regions *all) {
    return all->steps ? all->steps + all->command->job.steps.count : NULL;
}

int gb_regions_load(gb_regions *regions, const gb_command *command) {
    *regions = (gb_regions){command, .steps = calloc((size_t)command->job.steps.count, sizeof(step_regions))};
    int status = regions->steps ? GB_EXIT_OK : report_lack_of_memory(command);
    for (int i = 0; regions->steps && status == GB_EXIT_OK && i < command->job.steps.count; i++) {
        step_regions *own = &regions->steps[i];
        own->command = command;
        own->step = &command->job.steps.at[i];
        own->boxes = &command->steps[i].boxes;
        status = load(own, &command->steps[i]);
        regions->memory += own->memory;
    }
    return status;
}

void gb_regions_free(gb_regions *regions) {
    for (step_regions *own = regions->steps; own != end_of(regions); own++) {
        free(own->given);
        gb_labels_free(&own->labels);
        gb_mask_file_close(&own->shared);
    }
    free(regions->steps);
}

int gb_regions_match(gb_regions *regions, const gb_list *inputs) {
    int status = GB_EXIT_OK;
    for (step_regions *own = regions->steps; status == GB_EXIT_OK && own != end_of(regions); own++)
        status = match(own, inputs);
    return status;
}

bool gb_regions_name(const gb_regions *regions, const gb_entry *input) {
    bool any = false;
    for (const step_regions *own = regions->steps; own != end_of(regions); own++)
        any |= names(own, input);
    return any;
}

void gb_regions_warn_of_none(const gb_regions *regions) {
    for (const step_regions *own = regions->steps; own != end_of(regions); own++)
        warn_of_none(own);
}

bool gb_regions_give(const gb_regions *regions, const gb_entry *input, gb_file_job *job, gb_error *error) {
    for (int i = 0; i < job->steps.count; i++) {
        const step_regions *own = &regions->steps[i];
        gb_job_step *step = &job->steps.at[i];
        step->radius_map = regions->command->steps[i].radius_map_path ? &own->shared.mask : NULL;
        step->regions.mask = own->boxes->mask_path ? &own->shared.mask : NULL;
        if (step->regions.active &&
            !(own->boxes->masks_path ? give_mask(&own->labels, input, &step->regions, error)
                                     : give_labels(own, input, &step->regions, error)))
            return false;
    }
    return true;
}

void gb_regions_take_back(gb_file_job *job) {
    for (int i = 0; i < job->steps.count; i++)
        free(job->steps.at[i].regions.labels);
}
