#include "cuda/nvrtc.h"

#include <limits.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/symbols.h"
#include "cuda/modules.h"
#include "cuda/toolkit.h"

enum {
    COMPILATION_FAILED = 6
};

#define CALL_ENTRY(name, ...) {#name, offsetof(gb_nvrtc, name)},

static const gb_symbol CALLS[] = {GB_NVRTC_CALLS(CALL_ENTRY)};

/* NVRTC asks for this by its bare name, which the loader may not find outside its own path. */
static void load_builtins(const gb_nvrtc *nvrtc) {
    const char *own = gb_library_path(nvrtc->library);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*slibnvrtc-builtins.so.%d.%d", (int)(basename(own) - own), own,
             nvrtc->major, nvrtc->minor);
    dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

bool gb_nvrtc_open(gb_nvrtc *nvrtc, gb_error *error) {
    *nvrtc = (gb_nvrtc){.library = gb_toolkit_open("nvrtc")};
    if (!nvrtc->library)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "NVRTC was not found in " GB_TOOLKIT_PLACES "; install libnvrtc");
    const char *missing = gb_load_symbols(nvrtc, nvrtc->library, CALLS, GB_COUNT(CALLS));
    if (missing)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "NVRTC is too old (it lacks %s); install version 11.2 or later", missing);
    nvrtc->nvrtcVersion(&nvrtc->major, &nvrtc->minor);
    load_builtins(nvrtc);
    return true;
}

static bool take_log(const gb_nvrtc *nvrtc, nvrtc_program program, gb_buffer *log, gb_error *error) {
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    if (!gb_buffer_reserve(log, size + 1, error))
        return false;
    log->data[0] = '\0';
    nvrtc->nvrtcGetProgramLog(program, (char *)log->data);
    return true;
}

static bool fail_with_first_error(unsigned result, const char *log, gb_error *error) {
    const char *line = strstr(log, "error: ");
    line = line ? line : strstr(log, "error #");
    line = line ? line : strstr(log, "ptxas fatal");
    while (line && line > log && line[-1] != '\n')
        line--;
    line = line ? line : log;
    const int length = (int)strcspn(line, "\n");
    if (result == COMPILATION_FAILED)
        return gb_fail(error, GPUBLUR_ERROR_INVALID, "%.*s", length, line);
    return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                   "NVRTC cannot compile for this GPU, so install a version that can (its error %u: %.*s)",
                   result, length, line);
}

static bool take_cubin(const gb_nvrtc *nvrtc, nvrtc_program program, gb_buffer *cubin, gb_error *error) {
    size_t size = 0;
    nvrtc->nvrtcGetCUBINSize(program, &size);
    return (size > 0 && gb_buffer_reserve(cubin, size, error) &&
            nvrtc->nvrtcGetCUBIN(program, (char *)cubin->data) == 0) ||
           gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "NVRTC gave no machine code");
}

bool gb_nvrtc_compile(const gb_nvrtc *nvrtc, gb_compilation job, gb_buffer *cubin, gb_buffer *log,
                      gb_error *error) {
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=sm_%d", job.capability);
    /* A file from the disk would not be part of the cache's key. */
    const char *const options[] = {architecture,      "-std=c++14",         "-fmad=false",
                                   "-default-device", "-no-source-include", "-no-cache"};
    /* The last is new in 12.9, which otherwise starts the driver for a cache of its own. */
    const int option_count = (int)GB_COUNT(options) - (nvrtc->major * 100 + nvrtc->minor < 1209);
    nvrtc_program program;
    if (nvrtc->nvrtcCreateProgram(&program, job.text, "kernel.cu", gb_source_count, gb_source_texts,
                                  gb_source_names) != 0)
        return gb_fail_memory(error);
    const unsigned result = nvrtc->nvrtcCompileProgram(program, option_count, options);
    const bool compiled = take_log(nvrtc, program, log, error) &&
                          (result == 0 ? take_cubin(nvrtc, program, cubin, error)
                                       : fail_with_first_error(result, (char *)log->data, error));
    nvrtc->nvrtcDestroyProgram(&program);
    return compiled;
}
