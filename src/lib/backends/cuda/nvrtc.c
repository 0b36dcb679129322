#include "lib/backends/cuda/nvrtc.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "lib/backends/cuda/modules.h"
#include "lib/backends/cuda/toolkit.h"
#include "os/library.h"

enum {
    COMPILATION_FAILED = 6,
    MAX_ARCHITECTURES = 64
};

#define CALL_ENTRY(name, ...) {#name, offsetof(gb_nvrtc, name)},

static const gb_symbol CALLS[] = {GB_NVRTC_CALLS(CALL_ENTRY)};

/* NVRTC asks for this by its bare name, which the loader may not find outside its own path. */
static void load_builtins(const gb_nvrtc *nvrtc) {
    char path[GB_PATH_MAX + 64];
    if (!gb_library_path(nvrtc->library, "nvrtcVersion", path))
        return;
    const size_t folder = (size_t)gb_folder_length(path);
    snprintf(path + folder, sizeof path - folder, GB_NVRTC_BUILTINS, nvrtc->major, nvrtc->minor);
    gb_library_open(path);
}

/* The latest that is not newer than the target's, or 0. */
static int nearest_architecture(const gb_nvrtc *nvrtc) {
    int count = 0, known[MAX_ARCHITECTURES], nearest = 0;
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) != 0 || count > MAX_ARCHITECTURES ||
        nvrtc->nvrtcGetSupportedArchs(known) != 0)
        return 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= nvrtc->target.capability)
            nearest = gb_max(nearest, known[i]);
    return nearest;
}

typedef struct choice {
    gb_nvrtc *nvrtc;
    gb_error objection; /* to the first version that did not suit */
} choice;

static bool suits_target(void *library, void *argument) {
    gb_nvrtc *nvrtc = ((choice *)argument)->nvrtc;
    gb_error *objection = &((choice *)argument)->objection;
    const gb_nvrtc_target target = nvrtc->target;
    *nvrtc = (gb_nvrtc){.library = library, .target = target};
    const char *missing = gb_load_symbols(nvrtc, library, CALLS, GB_COUNT(CALLS));
    if (missing)
        return gb_fail(objection, GPUBLUR_ERROR_UNAVAILABLE,
                       "NVRTC is too old (it lacks %s); install version 11.2 or later", missing);
    nvrtc->nvrtcVersion(&nvrtc->major, &nvrtc->minor);
    if (target.driver_version > 0 && nvrtc->major > target.driver_version / 1000)
        return gb_fail(objection, GPUBLUR_ERROR_UNAVAILABLE,
                       "NVRTC %d is newer than the driver; install NVRTC %d, or a newer driver", nvrtc->major,
                       target.driver_version / 1000);
    nvrtc->architecture = nearest_architecture(nvrtc);
    return nvrtc->architecture > 0 ||
           gb_fail(objection, GPUBLUR_ERROR_UNAVAILABLE,
                   "NVRTC %d no longer compiles for compute capability %d.%d; install NVRTC %d beside it",
                   nvrtc->major, target.capability / 10, target.capability % 10, nvrtc->major - 1);
}

bool gb_nvrtc_open(gb_nvrtc *nvrtc, gb_nvrtc_target target, gb_error *error) {
    *nvrtc = (gb_nvrtc){.target = target};
    choice c = {.nvrtc = nvrtc};
    if (!gb_toolkit_open((const char *[]){GB_NVRTC_FILES, NULL}, suits_target, &c))
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "%s",
                       c.objection.status ? c.objection.text
                                          : "NVRTC was not found in " GB_TOOLKIT_PLACES
                                            "; " GB_NO_NVRTC_REMEDY);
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

/* Machine code is for one kind of GPU. For a later kind the driver finishes the work, from PTX. */
static bool makes_ptx(const gb_nvrtc *nvrtc) {
    return nvrtc->architecture != nvrtc->target.capability;
}

static bool take_code(const gb_nvrtc *nvrtc, nvrtc_program program, gb_buffer *code, gb_error *error) {
    size_t size = 0;
    (makes_ptx(nvrtc) ? nvrtc->nvrtcGetPTXSize : nvrtc->nvrtcGetCUBINSize)(program, &size);
    return (size > 0 && gb_buffer_reserve(code, size, error) &&
            (makes_ptx(nvrtc) ? nvrtc->nvrtcGetPTX : nvrtc->nvrtcGetCUBIN)(program, (char *)code->data) ==
                0) ||
           gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "NVRTC gave no code");
}

bool gb_nvrtc_compile(const gb_nvrtc *nvrtc, const char *text, gb_buffer *code, gb_buffer *log,
                      gb_error *error) {
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=%s_%d", makes_ptx(nvrtc) ? "compute" : "sm",
             nvrtc->architecture);
    /* Older versions refuse the last two. One keeps a file in the current folder from standing in for an
     * embedded source, and without the other NVRTC starts the driver for a cache of its own. */
    const char *const options[] = {architecture,      "-std=c++14",         "-fmad=false",
                                   "-default-device", "-no-source-include", "-no-cache"};
    const int version = nvrtc->major * 100 + nvrtc->minor;
    const int option_count = (int)GB_COUNT(options) - (version < 1209) - (version < 1107);
    nvrtc_program program;
    if (nvrtc->nvrtcCreateProgram(&program, text, "kernel.cu", gb_source_count, gb_source_texts,
                                  gb_source_names) != 0)
        return gb_fail_memory(error);
    const unsigned result = nvrtc->nvrtcCompileProgram(program, option_count, options);
    const bool compiled = take_log(nvrtc, program, log, error) &&
                          (result == 0 ? take_code(nvrtc, program, code, error)
                                       : fail_with_first_error(result, (char *)log->data, error));
    nvrtc->nvrtcDestroyProgram(&program);
    return compiled;
}
