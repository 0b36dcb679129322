#include "tool/cli/validate_arguments.h"

#include <stdlib.h>
#include <string.h>

#include "os/terminal.h"
#include "os/wildcards.h"
#include "tool/cli/filter_rules.h"
#include "tool/cli/messages.h"
#include "tool/cli/values.h"
#include "tool/io/paths.h"

static const double BENCH_RADIUS = 8;

static bool is_standard(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool reads_standard(const char *path) {
    return path && is_standard(path);
}

/* How many of the steps' files are to come from standard input. */
static int count_piped_files(const gb_command *command) {
    int count = 0;
    for (const gb_step_options *step = command->steps; step < command->steps + command->job.steps.count;
         step++)
        count += reads_standard(step->boxes.labels_path) + reads_standard(step->boxes.mask_path) +
                 reads_standard(step->radius_map_path);
    return count;
}

static bool read_environment(gb_command *command) {
    const char *backend = getenv("GPUBLUR_BACKEND");
    gb_error error = {0};
    return command->has_backend || !backend || !backend[0] ||
           gb_parse_backend(backend, &command->options.backend, &error) ||
           gb_usage_error("GPUBLUR_BACKEND '%s': %s", backend, error.text);
}

static bool check_filtering(const gb_command *command) {
    if (command->json)
        return gb_usage_error("--json is for --bench and --doctor; --stats gives a run's timings as JSON");
    const char *extension = command->report_path ? gb_extension_of(command->report_path) : NULL;
    if (extension && gb_format_named(extension))
        return gb_usage_error("--report %s: that is an image's name, and the report is lines of JSON",
                              command->report_path);
    if (!gb_check_radii_are_given(command))
        return false;
    if (command->gpu_codec && command->options.backend == GPUBLUR_BACKEND_OPENCL)
        return gb_usage_error("--codec gpu needs CUDA, so it cannot go with the opencl backend");
    if (command->gpu_codec && command->options.backend == GPUBLUR_BACKEND_CPU)
        return gb_usage_error(
            "--codec gpu keeps the pixels on the GPU, so it cannot go with the cpu backend");
    return true;
}

/* Bare frames have no extension of their own. */
static bool choose_format(gb_file_job *job) {
    const char *extension = gb_extension_of(job->output_path);
    gb_error error = {0};
    if (job->format || !extension || (job->raw.width && !gb_format_named(extension)))
        return true;
    return gb_parse_format(extension, &job->format, &error) ||
           gb_usage_error("%s: the extension is not a format that gpublur writes: %s; or give --format",
                          job->output_path, error.text);
}

/* ImageMagick's users write png:- for a standard stream. NULL for any other name. */
static const gb_format *format_of_stream(const char *path, char name[16]) {
    int length = 0;
    return sscanf(path, "%15[^:]:-%n", name, &length) == 1 && length > 0 && !path[length]
               ? gb_format_named(name)
               : NULL;
}

static bool validate_one_image(gb_command *command, const char *input, const char *output) {
    const gb_batch_settings *batch = &command->batch;
    char format[16];
    gb_error error = {0};
    input = format_of_stream(input, format) ? "-" : input;
    if (format_of_stream(output, format)) {
        if (!command->job.format && !gb_parse_format(format, &command->job.format, &error))
            return gb_usage_error("%s: %s", output, error.text);
        output = "-";
    }
    command->job.input_path = input;
    command->job.output_path = output;
    if (batch->list_path || batch->nul_separated || batch->has_shard || batch->keeps_parents)
        return gb_usage_error(
            "--files-from, -0, --parents and --shard are for many files; give their folder with -o DIR");
    /* In a shell that expands it, *.png with two matches would write the first over the second. */
    if (gb_has_wildcards(input) || gb_has_wildcards(output))
        return gb_usage_error(
            "%s: a wildcard stands for many files; give a folder for their results with -o DIR",
            gb_has_wildcards(input) ? input : output);
    if (is_standard(input) + count_piped_files(command) > 1)
        return gb_usage_error(
            "standard input can hold the image or its regions, but not both; name a file for one");
    if (is_standard(input) && gb_is_terminal(GB_STANDARD_INPUT))
        return gb_usage_error("name an input file, or pipe an image in; see --help");
    const bool writes_standard = is_standard(output) && !command->job.is_dry_run;
    if (writes_standard && reads_standard(command->report_path))
        return gb_usage_error(
            "standard output can take the image or the report, but not both; name a file for one");
    if (writes_standard && gb_is_terminal(GB_STANDARD_OUTPUT))
        return gb_usage_error("will not write an image to the terminal; name an output file, or redirect");
    return choose_format(&command->job);
}

static bool is_folder(const char *path) {
    return gb_look_at(path).kind == GB_FOLDER;
}

/* Whoever gives a foreign format's extension means a file, and is better refused than given a folder of that
 * name. */
static bool names_a_file(const char *output) {
    const char *extension = gb_extension_of(output);
    return is_standard(output) || format_of_stream(output, (char[16]){0}) ||
           (extension && (gb_format_named(extension) || gb_is_foreign_extension(extension)) &&
            !is_folder(output));
}

static bool validate_batch(gb_command *command, char **names, int name_count) {
    gb_batch_settings *batch = &command->batch;
    if (names_a_file(batch->folder)) {
        if (name_count > 1 || batch->list_path || (name_count == 1 && is_folder(names[0])))
            return gb_usage_error("-o %s is one file, but there are many inputs; for a folder, end it with /",
                                  batch->folder);
        return validate_one_image(command, name_count ? names[0] : "-", batch->folder);
    }
    if (name_count == 0 && !batch->list_path)
        return gb_usage_error("name the files or folders to put into %s, or give --files-from",
                              batch->folder);
    if (batch->nul_separated && !batch->list_path)
        return gb_usage_error("-0 is for --files-from");
    if (reads_standard(batch->list_path) + count_piped_files(command) > 1)
        return gb_usage_error(
            "standard input can hold the list or the regions, but not both; name a file for one");
    for (int i = 0; i < name_count; i++)
        if (is_standard(names[i]))
            return gb_usage_error(
                "standard input has no name to put into a folder; for a list of names, give --files-from -");
    command->action = GB_ACTION_BATCH;
    batch->names = names;
    batch->name_count = name_count;
    return true;
}

static bool validate_bench(gb_command *command, char **names, int name_count) {
    command->job.input_path = name_count > 0 ? names[0] : NULL;
    for (int i = 0; i < command->job.steps.count; i++) {
        gb_job_step *step = &command->job.steps.at[i];
        step->filter.radius = gb_lacks_radius(command, i) ? BENCH_RADIUS : step->filter.radius;
        step->filter.flags &= ~GPUBLUR_EXPAND;
        if (step->regions.active || command->steps[i].radius_map_path)
            return gb_usage_error("--bench times a whole image; time regions and maps with --stats");
    }
    return (name_count <= 1 && !command->batch.folder) ||
           gb_usage_error("--bench writes no image, so it takes one name at most");
}

bool gb_validate_arguments(gb_command *command, char **names, int name_count) {
    if (!read_environment(command) || !gb_check_filter(command))
        return false;
    if (command->action != GB_ACTION_FILTER && (command->report_path || command->job.is_dry_run))
        return gb_usage_error("--report and --dry-run are for filtering files");
    if (command->action == GB_ACTION_BENCH)
        return validate_bench(command, names, name_count);
    if (command->action == GB_ACTION_DOCTOR || command->action == GB_ACTION_CHECK)
        return name_count == 0 ||
               gb_usage_error("--doctor and --check take no image, so '%s' is one name too many", names[0]);
    if (!check_filtering(command))
        return false;
    if (command->batch.folder)
        return validate_batch(command, names, name_count);
    if (name_count > 2)
        return gb_usage_error(
            "too many names, from '%s' on: give one INPUT and one OUTPUT, or -o DIR for many", names[2]);
    return validate_one_image(command, name_count > 0 ? names[0] : "-", name_count > 1 ? names[1] : "-");
}
