/* --doctor: what this machine has, and whether each backend gives the right bytes. */
#include <stdlib.h>
#include <string.h>

#include "cli/actions.h"
#include "cli/crew.h"
#include "cli/findings.h"
#include "cli/messages.h"
#include "cuda/cache.h"
#include "cuda/kernels.h"
#include "cuda/modules.h"
#include "cuda/toolkit.h"

enum {
    WIDTH = 150,
    HEIGHT = 70,
    RADIUS = 3,
    SIDE = 2 * RADIUS + 1
};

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

/* Loads the first kernel, which is for every GPU. NULL if it does not come to that. */
static const char *try_ptx(int ordinal) {
    gb_device device;
    gb_error error = {0};
    bool loaded = false;
    if (gb_device_open(&device, ordinal, &error) && gb_device_enter(&device, &error)) {
        loaded = gb_device_kernel(&device, gb_module_sources[0].name);
        gb_device_leave(&device);
    }
    const char *verdict = device.refuses_ptx ? (loaded ? "no, so NVRTC compiles the kernels" : "no")
                          : loaded           ? "yes"
                                             : NULL;
    gb_device_close(&device);
    return verdict;
}

static void note_kernels(gb_findings *findings, int ordinal) {
    const char *directive = gb_module_count > 0 ? strstr(gb_module_sources[0].ptx, ".version") : NULL;
    char version[16];
    gb_note_text(findings, "kernels", gb_module_compiler, NULL);
    gb_note_text(findings, "ptx_version",
                 directive && sscanf(directive, ".version %15s", version) == 1 ? version : NULL, NULL);
    gb_note_text(findings, "ptx_accepted", try_ptx(ordinal), "not tried");
}

static void note_toolkit(gb_findings *findings) {
    gb_nvrtc nvrtc;
    char version[32];
    const bool usable = gb_nvrtc_open(&nvrtc, &(gb_error){0});
    snprintf(version, sizeof version, "%d.%d", nvrtc.major, nvrtc.minor);
    gb_note_text(findings, "nvrtc", gb_library_path(nvrtc.library), "not found; --kernel needs it");
    gb_note_text(findings, "nvrtc_version", usable ? version : NULL,
                 nvrtc.library ? "too old; 11.2 is needed" : NULL);
    gb_note_text(findings, "nvjpeg", gb_library_path(gb_toolkit_open("nvjpeg")),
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

/* ---- The test ---- */

static int test_sample(int x, int y, int channel) {
    return (gb_clamp(x, 0, WIDTH - 1) * 37 ^ gb_clamp(y, 0, HEIGHT - 1) * 101) * (channel + 1) % 256;
}

static bool is_box_of_test_image(const unsigned char *pixels) {
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
        int sum = SIDE * SIDE / 2;
        for (int tap = 0; tap < SIDE * SIDE; tap++)
            sum +=
                test_sample(i / 3 % WIDTH + tap % SIDE - RADIUS, i / 3 / WIDTH + tap / SIDE - RADIUS, i % 3);
        if (pixels[i] != sum / (SIDE * SIDE))
            return false;
    }
    return true;
}

/* Each backend is held to the exact result, so two that pass have the same bytes. Returns the exit status. */
static int test_backend(gb_command command, gpublur_backend backend, gb_error *error) {
    unsigned char pixels[2][WIDTH * HEIGHT * 3] = {{0}};
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        pixels[0][i] = (unsigned char)test_sample(i / 3 % WIDTH, i / 3 / WIDTH, i % 3);
    const gpublur_filter box = {.struct_size = sizeof box, .radius = RADIUS, .kind = GPUBLUR_BOX};
    const gpublur_image from = {
        .struct_size = sizeof from, .pixels = pixels[0], .width = WIDTH, .height = HEIGHT, .channels = 3};
    gpublur_image to = from;
    to.pixels = pixels[1];
    command.options.backend = backend;
    gpublur_context *context = gb_create_context(&command, command.job.threads, error);
    const bool ran = context && gpublur_apply(context, &box, &from, &to) == GPUBLUR_OK;
    if (!ran)
        gb_error_set(error, GPUBLUR_ERROR_UNAVAILABLE, "%s", gpublur_error(context));
    gpublur_destroy(context);
    if (ran && !is_box_of_test_image(pixels[1]))
        gb_error_set(error, GPUBLUR_ERROR_DEVICE,
                     "the %s backend gives wrong pixels; do not use it, and check the hardware",
                     gb_backend_names[backend]);
    return !ran ? GB_EXIT_NO_BACKEND : error->status ? GB_EXIT_FAILED : GB_EXIT_OK;
}

static int note_tests(gb_findings *findings, const gb_command *command) {
    static const char *const verdicts[] = {
        [GB_EXIT_OK] = "passed", [GB_EXIT_FAILED] = "mismatch", [GB_EXIT_NO_BACKEND] = "unavailable"};
    gb_error cpu_error = {0}, gpu_error = {0};
    const int cpu = test_backend(*command, GPUBLUR_BACKEND_CPU, &cpu_error),
              gpu = test_backend(*command, GPUBLUR_BACKEND_CUDA, &gpu_error);
    gb_note_text(findings, "cpu_test", verdicts[cpu], NULL);
    gb_note_text(findings, "gpu_test", verdicts[gpu], NULL);
    gb_note_text(findings, "problem", cpu ? cpu_error.text : gpu ? gpu_error.text : NULL, "none");
    return cpu == GB_EXIT_OK ? gpu : GB_EXIT_FAILED;
}

int gb_doctor(const gb_command *command) {
    gb_findings findings = {.json = command->json};
    note_build(&findings, command);
    note_driver(&findings);
    note_kernels(&findings, command->options.device);
    note_toolkit(&findings);
    note_caches(&findings);
    const int status = note_tests(&findings, command);
    gb_end_findings(&findings);
    return gb_finish_printing() == GB_EXIT_OK ? status : GB_EXIT_FAILED;
}
