#include "tool/commands/report.h"

#include <string.h>

#include "os/file.h"
#include "tool/cli/messages.h"

static const char START[] = "{\"input\":";

/* A slip of the hand could name the labels, or an image. */
static bool may_replace(const char *path) {
    const gb_file_info found = gb_look_at(path);
    if (found.kind != GB_REGULAR_FILE || found.size == 0)
        return true;
    gb_error error = {0};
    gb_input old;
    const bool is_report =
        gb_input_open(&old, path, &error) && gb_input_begins_with(&old, START, sizeof START - 1);
    gb_input_close(&old);
    return is_report;
}

int gb_report_open(gb_report *report, const char *path) {
    *report = (gb_report){path, .lock = GB_MUTEX_INIT};
    if (!path)
        return GB_EXIT_OK;
    const bool is_standard = strcmp(path, "-") == 0;
    if (!is_standard && !may_replace(path)) {
        gb_say("%s: it exists, and is no earlier report; give --report another name", path);
        return GB_EXIT_FAILED;
    }
    report->stream = is_standard ? stdout : gb_open_stream(path, true);
    if (!report->stream)
        gb_say("%s: cannot write: %s", path, gb_reason(errno));
    return report->stream ? GB_EXIT_OK : GB_EXIT_FAILED;
}

static void print_line(FILE *out, const gb_file_job *job, const gb_file_result *result, bool is_skipped) {
    /* A job that did not get as far as counting has what it was given. */
    size_t given = 0;
    const char *caveat = NULL;
    for (int i = 0; i < job->steps.count; i++) {
        const gb_region_settings *regions = &job->steps.at[i].regions;
        given += regions->count + (is_skipped && (regions->mask || regions->mask_path));
        caveat = caveat ? caveat : regions->caveat;
    }
    const bool has_counted = !is_skipped && !result->error.status;
    fputs(START, out);
    gb_print_json_string(out, job->input_path);
    fputs(",\"output\":", out);
    if (job->output_path)
        gb_print_json_string(out, job->output_path);
    else
        fputs("null", out);
    fprintf(out, ",\"status\":\"%s\",\"regions\":%zu",
            result->error.status                ? "failed"
            : is_skipped || result->was_dropped ? "skipped"
                                                : "done",
            has_counted ? result->regions : given);
    if (result->error.status) {
        fputs(",\"error\":", out);
        gb_print_json_string(out, result->error.text);
    } else if (result->warning[0] || caveat) {
        fputs(",\"warnings\":[", out);
        gb_print_json_string(out, caveat ? caveat : result->warning);
        if (caveat && result->warning[0]) {
            fputc(',', out);
            gb_print_json_string(out, result->warning);
        }
        fputc(']', out);
    }
    fputs("}\n", out);
}

void gb_report_add(gb_report *report, const gb_file_job *job, const gb_file_result *result, bool is_skipped) {
    if (!report->stream)
        return;
    gb_lock(&report->lock);
    print_line(report->stream, job, result, is_skipped);
    if ((fflush(report->stream) != 0 || ferror(report->stream)) && !report->failure)
        report->failure = errno;
    gb_unlock(&report->lock);
}

int gb_report_close(gb_report *report, int status) {
    if (report->stream && report->stream != stdout && fclose(report->stream) != 0 && !report->failure)
        report->failure = errno;
    if (!report->failure)
        return status;
    gb_say("%s: cannot write: %s", gb_output_name(report->path), gb_reason(report->failure));
    return status == GB_EXIT_OK ? GB_EXIT_FAILED : status;
}
