#include "tool/commands/kernel_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/printer.h"
#include "lib/internal.h"
#include "os/libc.h"
#include "tool/cli/messages.h"
#include "tool/commands/actions.h"
#include "tool/commands/outcome.h"

enum {
    MAX_SOURCE_BYTES = 1 << 20
};

static bool read_text(gb_input *input, gb_bytes *text) {
    if (gb_input_begins_with(input, "\xef\xbb\xbf", 3))
        input->position += 3;
    if (!gb_buffer_grow(&input->buffer, 2 * (size_t)MAX_SOURCE_BYTES, input->end, input->error))
        return false;
    const size_t size = gb_input_peek(input, MAX_SOURCE_BYTES + 1);
    *text = (gb_bytes){gb_input_next(input), size};
    if (size > MAX_SOURCE_BYTES)
        return gb_fail_file(input->error, "it is longer than the limit of %d bytes", MAX_SOURCE_BYTES);
    return !input->error->status &&
           (!memchr(text->data, '\0', size) ||
            gb_fail_file(input->error, "it is not UTF-8 text; save it so, not as UTF-16"));
}

static void print_definition(gb_printer *source, const char *definition) {
    const int name = (int)strcspn(definition, "=");
    gb_print(source, "#define %.*s %s\n", name, definition, definition[name] ? definition + name + 1 : "1");
}

/* The compiler's messages then have the user's file and line. */
static void print_origin(gb_printer *source, const char *path) {
    gb_print(source, "#line 1 \"");
    for (const char *c = path; *c; c++)
        gb_print(source, "%c", *c == '"' || *c == '\\' || (unsigned char)*c < ' ' ? '?' : *c);
    gb_print(source, "\"\n");
}

static bool join_source(gb_kernel_options *kernel, gb_bytes text, gb_error *error) {
    gb_printer *source = &(gb_printer){.error = error};
    print_origin(source, "-D");
    for (int i = 0; i < kernel->definition_count; i++)
        print_definition(source, kernel->definitions[i]);
    print_origin(source, kernel->path);
    for (size_t i = 0; i < text.size; i++) /* a line may also end with CR LF, or with CR alone */
        if (text.data[i] != '\r' || i + 1 == text.size || text.data[i + 1] != '\n')
            gb_print(source, "%c", text.data[i] == '\r' ? '\n' : text.data[i]);
    return gb_printer_finish(source, &kernel->source);
}

int gb_load_kernel_file(gb_command *command) {
    gb_kernel_options *kernel = &command->kernel;
    if (!kernel->path || command->action == GB_ACTION_HELP || command->action == GB_ACTION_VERSION)
        return GB_EXIT_OK;
    gb_error error = {0};
    gb_input input;
    gb_bytes text;
    const bool loaded = gb_input_open(&input, kernel->path, &error) && read_text(&input, &text) &&
                        join_source(kernel, text, &error);
    gb_input_close(&input);
    command->job.steps.at[kernel->step].filter.source = (const char *)kernel->source.data;
    return loaded ? GB_EXIT_OK : gb_report_failure(gb_input_name(kernel->path), &error);
}

static void print_log(char *log) {
    for (char *line; (line = strsep(&log, "\n"));) {
        for (char *tab; (tab = strchr(line, '\t'));)
            *tab = ' ';
        if (line[0] && !strstr(line, " detected in the compilation of "))
            gb_say("%s", line);
    }
}

int gb_check_kernel(const gb_command *command) {
    gb_error error = {0};
    gb_nvrtc nvrtc;
    gb_buffer cubin = {0}, log = {0};
    char *text = gb_wrap_user_source((const char *)command->kernel.source.data, &error);
    const bool compiled = text && gb_nvrtc_open(&nvrtc, GB_ANY_TARGET, &error) &&
                          gb_nvrtc_compile(&nvrtc, text, &cubin, &log, &error);
    const bool explained = log.data && error.status == GPUBLUR_ERROR_INVALID;
    if (explained && strstr((char *)log.data, "Unresolved extern function '_Z6filter"))
        gb_say("%s: it must define __device__ Color filter(const Image &image, int x, int y)",
               gb_input_name(command->kernel.path));
    else if (explained || (compiled && !command->quiet))
        print_log((char *)log.data);
    free(text);
    gb_buffer_free(&cubin);
    gb_buffer_free(&log);
    return compiled    ? GB_EXIT_OK
           : explained ? GB_EXIT_FAILED
                       : gb_report_job_failure(command, gb_input_name(command->kernel.path), &error);
}

/* The library's error has only the compiler's first line, so the check is run for the rest. */
int gb_try_kernel(const gb_command *command, gpublur_context *context) {
    unsigned char samples[2] = {0};
    gpublur_image from = GPUBLUR_IMAGE_INIT;
    from.width = from.height = from.channels = 1;
    from.pixels = samples;
    gpublur_image to = from;
    to.pixels = samples + 1;
    gb_error error = {0};
    const gpublur_filter filter = {sizeof filter, .kind = GPUBLUR_KERNEL,
                                   .source = (const char *)command->kernel.source.data};
    const gpublur_status status = gpublur_apply(context, &filter, &from, &to);
    if (status == GPUBLUR_OK)
        return GB_EXIT_OK;
    if (status == GPUBLUR_ERROR_INVALID && gb_check_kernel(command) != GB_EXIT_OK)
        return GB_EXIT_FAILED;
    gb_error_set(&error, status, "%s", gpublur_error(context));
    return gb_report_job_failure(command, gb_input_name(command->kernel.path), &error);
}
