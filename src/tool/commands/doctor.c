/* --doctor: what this machine has, and whether each backend gives the right bytes. */
#include "tool/cli/messages.h"
#include "tool/commands/actions.h"
#include "tool/commands/doctor_report.h"
#include "tool/commands/self_test.h"

static void note_build(gb_doctor_report *report) {
    gb_note_text(report, "version", gpublur_version(), NULL);
    gb_begin_list(report, "formats");
    for (const gb_format *format = gb_formats; format->name; format++)
        if (format->encoder || format->video)
            gb_note_word(report, format->name);
    gb_end_list(report);
}

/* An OpenCL device may be a CPU, which -b gpu passes over. */
static bool is_on_a_gpu(const gb_backend *backend, gpublur_options options) {
    options.backend = GPUBLUR_BACKEND_GPU;
    gb_open_backend open = {backend, backend->is_gpu ? backend->open(&options, &(gb_error){0}) : NULL};
    const bool opened = open.instance;
    gb_close_backend(&open);
    return opened;
}

/* Wrong pixels anywhere are a failure. Otherwise it is enough that one GPU works. */
static int note_tests(gb_doctor_report *report, const gb_command *command) {
    static const char *const verdicts[] = {
        [GB_EXIT_OK] = "passed", [GB_EXIT_FAILED] = "mismatch", [GB_EXIT_NO_BACKEND] = "unavailable"};
    gb_error problem = {0};
    bool has_failed = false, has_gpu = false;
    for (const gb_backend *const *backend = gb_backends; *backend; backend++) {
        gb_error error = {0};
        const int status = gb_test_backend(command, (*backend)->id, &error);
        gb_note_text(report, (*backend)->test_key, verdicts[status], NULL);
        const bool fails = status == GB_EXIT_FAILED || (status != GB_EXIT_OK && !(*backend)->is_gpu);
        problem = !problem.status || (fails && !has_failed) ? error : problem;
        has_failed |= fails;
        has_gpu = has_gpu || (status == GB_EXIT_OK && is_on_a_gpu(*backend, command->options));
    }
    gb_note_text(report, "problem", problem.status && (has_failed || !has_gpu) ? problem.text : NULL, "none");
    return has_failed ? GB_EXIT_FAILED : has_gpu ? GB_EXIT_OK : GB_EXIT_NO_BACKEND;
}

int gb_doctor(const gb_command *command) {
    gb_doctor_report report = gb_begin_report(command->json);
    gpublur_options options = command->options;
    options.threads = (uint32_t)command->job.threads;
    note_build(&report);
    for (const gb_backend *const *backend = gb_backends; *backend; backend++)
        (*backend)->diagnose(&options, &report.sink);
    const int status = note_tests(&report, command);
    gb_end_report(&report);
    return gb_finish_printing() == GB_EXIT_OK ? status : GB_EXIT_FAILED;
}
