/* --doctor: what this machine has, and whether each backend gives the right bytes. */
#include <stdlib.h>
#include <string.h>

#include "cli/actions.h"
#include "cli/crew.h"
#include "cli/findings.h"
#include "cli/messages.h"
#include "cli/self_test.h"
#include "cuda/cache.h"
#include "cuda/kernels.h"
#include "cuda/modules.h"
#include "cuda/probe.h"
#include "cuda/toolkit.h"

static void note_gpus(gb_findings *findings, const gb_driver *cu, bool has_driver) {
    int count = 0;
    gb_begin_list(findings, "gpus");
    if (!has_driver || cu->cuInit(0) != GB_CU_SUCCESS || cu->cuDeviceGetCount(&count) != GB_CU_SUCCESS)
        count = 0;
    for (int i = 0; i < count; i++) {
        char name[96] = "";
        int handle = 0, major = 0, minor = 0;
        cu->cuDeviceGet(&handle, i);
        cu->cuDeviceGetName(name, sizeof name, handle);
        cu->cuDeviceGetAttribute(&major, GB_CU_CAPABILITY_MAJOR, handle);
        cu->cuDeviceGetAttribute(&minor, GB_CU_CAPABILITY_MINOR, handle);
        gb_note_gpu(findings, name, major, minor);
    }
    gb_end_list(findings);
}

static void note_driver(gb_findings *findings) {
    gb_driver cu = {0};
    const bool has_driver = gb_driver_open(&cu, &(gb_error){0});
    char path[PATH_MAX], text[32];
    int version = 0;
    if (has_driver)
        cu.cuDriverGetVersion(&version);
    snprintf(text, sizeof text, "%d.%d", version / 1000, version % 1000 / 10);
    /* The file behind the link has the driver's own version in its name. */
    gb_note_text(findings, "driver", cu.library ? realpath(gb_library_path(cu.library), path) : NULL,
                 "not found");
    gb_note_text(findings, "driver_cuda", version > 0 ? text : NULL, NULL);
    note_gpus(findings, &cu, has_driver);
}

static const char *describe_tensor_cores(const gb_device *device) {
    return device->tensor_cores == GB_TENSORS_UNTESTED ? NULL
           : device->tensor_cores == GB_TENSORS_EXACT  ? "used"
                                                       : "not used";
}

/* Loads the first kernel, which is for every GPU. Returns what NVRTC would have to suit. */
static gb_nvrtc_target note_device(gb_findings *findings, int ordinal) {
    gb_device device;
    gb_error error = {0};
    bool loaded = false;
    const bool opened = gb_device_open(&device, ordinal, &error) && gb_device_enter(&device, &error);
    if (opened) {
        loaded = gb_device_kernel(&device, gb_module_sources[0].name);
        gb_probe_tensor_cores(&device);
        gb_device_leave(&device);
    }
    const char *verdict = device.refuses_ptx ? (loaded ? "no, so NVRTC compiles the kernels" : "no")
                          : loaded           ? "yes"
                                             : NULL;
    gb_note_text(findings, "ptx_accepted", verdict, "not tried");
    gb_note_text(findings, "tensor_cores", describe_tensor_cores(&device), NULL);
    gb_note_text(findings, "watchdog",
                 !opened               ? NULL
                 : device.has_watchdog ? "yes, so slow filters run in pieces"
                                       : "no",
                 NULL);
    gb_device_close(&device);
    return opened ? (gb_nvrtc_target){device.capability, device.driver_version} : GB_ANY_TARGET;
}

static void note_kernels(gb_findings *findings) {
    const char *directive = gb_module_count > 0 ? strstr(gb_module_sources[0].ptx, ".version") : NULL;
    char version[16];
    gb_note_text(findings, "kernels", gb_module_compiler, NULL);
    gb_note_text(findings, "ptx_version",
                 directive && sscanf(directive, ".version %15s", version) == 1 ? version : NULL, NULL);
}

static void note_toolkit(gb_findings *findings, gb_nvrtc_target target) {
    gb_error error = {0};
    gb_nvrtc nvrtc;
    char version[32];
    const bool usable = gb_nvrtc_open(&nvrtc, target, &error);
    snprintf(version, sizeof version, "%d.%d", nvrtc.major, nvrtc.minor);
    gb_note_text(findings, "nvrtc", gb_library_path(nvrtc.library), "not found; --kernel needs it");
    gb_note_text(findings, "nvrtc_version", usable ? version : NULL, nvrtc.library ? error.text : NULL);
    gb_note_text(findings, "nvjpeg", gb_library_path(gb_toolkit_open("nvjpeg", NULL, NULL)),
                 "not found; --codec gpu needs it");
    gb_note_text(findings, "searched", GB_TOOLKIT_PLACES, NULL);
}

static void note_caches(gb_findings *findings) {
    const char *disabled = getenv("CUDA_CACHE_DISABLE"), *chosen = getenv("CUDA_CACHE_PATH"),
               *home = getenv("HOME");
    char folder[PATH_MAX];
    gb_note_text(findings, "kernel_cache", gb_cache_folder(folder) ? folder : NULL,
                 "none; set HOME or XDG_CACHE_HOME");
    snprintf(folder, sizeof folder, "%s/.nv/ComputeCache", home ? home : "");
    gb_note_text(findings, "driver_cache",
                 disabled && disabled[0] == '1' ? NULL
                 : chosen                       ? chosen
                 : home                         ? folder
                                                : NULL,
                 "none, so every run compiles its kernels");
}

static void note_build(gb_findings *findings, const gb_command *command) {
    gpublur_context *context = gb_create_context(command, command->job.threads, &(gb_error){0});
    gpublur_report report = GPUBLUR_REPORT_INIT;
    gpublur_get_report(context, &report);
    gb_note_text(findings, "version", gpublur_version(), NULL);
    gb_note_text(findings, "cpu", report.cpu_name, NULL);
    gpublur_destroy(context);
    gb_begin_list(findings, "formats");
    for (const gb_format *format = gb_formats; format->name; format++)
        if (format->encoder || format->video)
            gb_note_word(findings, format->name);
    gb_end_list(findings);
}

static int note_tests(gb_findings *findings, const gb_command *command) {
    static const char *const verdicts[] = {
        [GB_EXIT_OK] = "passed", [GB_EXIT_FAILED] = "mismatch", [GB_EXIT_NO_BACKEND] = "unavailable"};
    gb_error cpu_error = {0}, gpu_error = {0};
    const int cpu = gb_test_backend(command, GPUBLUR_BACKEND_CPU, &cpu_error),
              gpu = gb_test_backend(command, GPUBLUR_BACKEND_CUDA, &gpu_error);
    gb_note_text(findings, "cpu_test", verdicts[cpu], NULL);
    gb_note_text(findings, "gpu_test", verdicts[gpu], NULL);
    gb_note_text(findings, "problem", cpu ? cpu_error.text : gpu ? gpu_error.text : NULL, "none");
    return cpu == GB_EXIT_OK ? gpu : GB_EXIT_FAILED;
}

int gb_doctor(const gb_command *command) {
    gb_findings findings = {.json = command->json};
    note_build(&findings, command);
    note_driver(&findings);
    note_kernels(&findings);
    note_toolkit(&findings, note_device(&findings, command->options.device));
    note_caches(&findings);
    const int status = note_tests(&findings, command);
    gb_end_findings(&findings);
    return gb_finish_printing() == GB_EXIT_OK ? status : GB_EXIT_FAILED;
}
