/* The options, each defined once: parsing, --help, the man page and the completions follow from this table.
 */
#ifndef GB_TOOL_CLI_OPTIONS_H
#define GB_TOOL_CLI_OPTIONS_H

#include "tool/jobs/file_job.h"

typedef enum gb_action {
    GB_ACTION_FILTER,
    GB_ACTION_BATCH,
    GB_ACTION_BENCH,
    GB_ACTION_DOCTOR,
    GB_ACTION_CHECK,
    GB_ACTION_HELP,
    GB_ACTION_VERSION
} gb_action;

typedef struct gb_batch_settings {
    const char *folder; /* -o, which may also turn out to be one file */
    char **names;
    int name_count;
    const char *list_path;
    bool nul_separated, has_shard, keeps_parents;
    uint32_t shard, shards;
    const char *extension; /* for --format */
} gb_batch_settings;

typedef struct gb_box_options {
    gpublur_region *regions; /* of --region */
    size_t count;
    const char *labels_path, *mask_path, *masks_path;
    gb_label_options labels;
    bool has_pad, has_feather, has_origin;
} gb_box_options;

/* What the options of one step say, beside its gb_job_step. */
typedef struct gb_step_options {
    gb_box_options boxes;
    const char *radius_map_path;
    double *weights;
    unsigned given; /* the GB_TAKES_ bits of the options that were given */
    bool has_filter, has_second_filter, has_edge, has_kernel, has_no_amount;
} gb_step_options;

enum {
    GB_MAX_DEFINITIONS = 64
};

typedef struct gb_kernel_options {
    const char *path;
    const char *definitions[GB_MAX_DEFINITIONS]; /* NAME or NAME=VALUE */
    int definition_count;
    int step;
    gb_buffer source; /* all of it, once it is loaded */
} gb_kernel_options;

typedef struct gb_command {
    gb_action action;
    gb_file_job job;         /* for --bench, its input's path may be NULL */
    gpublur_options options; /* but for the threads and the memory, which are the job's */
    gb_batch_settings batch;
    gb_step_options steps[GPUBLUR_MAX_STEPS];
    gb_kernel_options kernel;
    const char *report_path, *help_topic;
    bool is_panorama; /* in every step: one that missed it would leave part of a region visible */
    bool has_backend, has_no_room_for_gpu;
    bool gpu_codec, stats, verbose, quiet, json;
} gb_command;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the table is read in */
typedef struct gb_option {
    const char *heading; /* begins a new group. Its first word is the group's topic for --help */
    char letter;
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    bool (*set)(gb_command *command, const char *value, gb_error *error);
    unsigned setting;                 /* the GB_TAKES_ bits that a filter needs for it */
    const char *(*choice)(int index); /* the values that it takes, if they are few: NULL past the last */
} gb_option;

enum {
    GB_MAX_OPTIONS = 112
};

/* Ends with an entry that has no name. */
extern const gb_option gb_options[];

bool gb_takes_path(const gb_option *option);

/* Whether it is one of a filter's own, where that has these GB_TAKES_ bits. */
static inline bool gb_is_setting_of(const gb_option *option, unsigned takes) {
    return option->setting && !(option->setting & ~takes);
}

/* The rest of the help, which the man page has too. */
extern const char gb_usage_text[], gb_examples_text[];
const char *gb_filter_summary(int kind);

bool gb_parse_backend(const char *text, int32_t *backend, gb_error *error);

/* While options are being read, they are for this one. */
static inline gb_job_step *gb_last_step(gb_command *command) {
    return &command->job.steps.at[command->job.steps.count - 1];
}

static inline gb_step_options *gb_last_step_options(gb_command *command) {
    return &command->steps[command->job.steps.count - 1];
}

/* Whether the backend that it asks for is a GPU's. */
bool gb_names_a_gpu(const gb_command *command);

void gb_command_free(gb_command *command);

bool gb_parse_format(const char *text, const gb_format **format, gb_error *error);

#endif
