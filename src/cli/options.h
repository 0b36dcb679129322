/* The options, each defined once: parsing and --help both follow from this table. */
#ifndef GB_CLI_OPTIONS_H
#define GB_CLI_OPTIONS_H

#include "pipeline/file_job.h"

typedef enum gb_action {
    GB_ACTION_FILTER,
    GB_ACTION_BATCH,
    GB_ACTION_BENCH,
    GB_ACTION_HELP,
    GB_ACTION_VERSION
} gb_action;

typedef struct gb_batch_settings {
    const char *folder; /* -o, which may also turn out to be one file */
    char **names;
    int name_count;
    const char *list_path;
    bool nul_separated, has_shard;
    uint32_t shard, shards;
    const char *extension; /* for --format */
} gb_batch_settings;

typedef struct gb_command {
    gb_action action;
    gb_file_job job;         /* for --bench, its input's path may be NULL */
    gpublur_options options; /* but for the threads and the memory, which are the job's */
    gb_batch_settings batch;
    bool has_radius, has_sigma, has_backend;
    bool gpu_codec, no_clobber, stats, verbose, quiet, json;
} gb_command;

typedef struct gb_option {
    const char *heading; /* begins a new group in the help */
    char letter;
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    bool (*set)(gb_command *command, const char *value, gb_error *error);
} gb_option;

enum {
    GB_MAX_OPTIONS = 64
};

/* Ends with an entry that has no name. */
extern const gb_option gb_options[];

/* By gpublur_filter_kind and by gpublur_backend; each ends with NULL. */
extern const char *const gb_filter_names[];
extern const char *const gb_backend_names[];

/* A context for the command's backend. NULL on failure. */
gpublur_context *gb_create_context(const gb_command *command, int threads, gb_error *error);

bool gb_parse_format(const char *text, const gb_format **format, gb_error *error);

#endif
