/* What --doctor is told about the driver, the GPUs and the toolkit. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/backends/cuda/cuda_backend.h"
#include "lib/backends/cuda/kernels.h"
#include "lib/backends/cuda/modules.h"
#include "lib/backends/cuda/nvrtc.h"
#include "lib/backends/cuda/probe.h"
#include "lib/backends/cuda/toolkit.h"
#include "lib/backends/gpu/cache.h"

static void note_gpus(gb_fact_sink *sink, const gb_driver *cu, bool has_driver) {
    int count = 0;
    sink->begin_list(sink, "gpus");
    if (!has_driver || cu->cuInit(0) != GB_CU_SUCCESS || cu->cuDeviceGetCount(&count) != GB_CU_SUCCESS)
        count = 0;
    for (int i = 0; i < count; i++) {
        char name[96] = "", capability[32];
        int handle = 0, major = 0, minor = 0;
        cu->cuDeviceGet(&handle, i);
        cu->cuDeviceGetName(name, sizeof name, handle);
        cu->cuDeviceGetAttribute(&major, GB_CU_CAPABILITY_MAJOR, handle);
        cu->cuDeviceGetAttribute(&minor, GB_CU_CAPABILITY_MINOR, handle);
        snprintf(capability, sizeof capability, "%d.%d", major, minor);
        sink->item(sink, name, (const char *[]){"compute capability", capability, NULL});
    }
    sink->end_list(sink);
}

static void note_driver(gb_fact_sink *sink) {
    gb_driver cu = {0};
    const bool has_driver = gb_driver_open(&cu, &(gb_error){0});
    char path[GB_PATH_MAX], real[GB_PATH_MAX], text[32];
    int version = 0;
    if (has_driver)
        cu.cuDriverGetVersion(&version);
    snprintf(text, sizeof text, "%d.%d", version / 1000, version % 1000 / 10);
    /* The file behind the link has the driver's own version in its name. */
    sink->text(sink, "driver", gb_library_path(cu.library, "cuInit", path) ? gb_real_path(path, real) : NULL,
               "not found");
    sink->text(sink, "driver_cuda", version > 0 ? text : NULL, NULL);
    note_gpus(sink, &cu, has_driver);
}

static const char *describe_tensor_cores(const gb_device *device) {
    return device->tensor_cores == GB_TENSORS_UNTESTED ? NULL
           : device->tensor_cores == GB_TENSORS_EXACT  ? "used"
                                                       : "not used";
}

/* Loads the first kernel, which is for every GPU. Returns what NVRTC would have to suit. */
static gb_nvrtc_target note_device(gb_fact_sink *sink, int ordinal) {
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
    sink->text(sink, "ptx_accepted", verdict, "not tried");
    sink->text(sink, "tensor_cores", describe_tensor_cores(&device), NULL);
    sink->text(sink, "watchdog",
               !opened                   ? NULL
               : device.gpu.has_watchdog ? "yes, so slow filters run in pieces"
                                         : "no",
               NULL);
    gb_device_close(&device);
    return opened ? (gb_nvrtc_target){device.capability, device.driver_version} : GB_ANY_TARGET;
}

static void note_kernels(gb_fact_sink *sink) {
    gb_buffer ptx = {0};
    const bool unpacked =
        gb_module_sources->packed_ptx && gb_unpack_module(&ptx, gb_module_sources, &(gb_error){0});
    const char *directive = unpacked ? strstr((const char *)ptx.data, ".version") : NULL;
    char version[16];
    sink->text(sink, "kernels", gb_module_compiler, NULL);
    sink->text(sink, "ptx_version",
               directive && sscanf(directive, ".version %15s", version) == 1 ? version : NULL, NULL);
    gb_buffer_free(&ptx);
}

static void note_toolkit(gb_fact_sink *sink, gb_nvrtc_target target) {
    gb_error error = {0};
    gb_nvrtc nvrtc;
    char version[32], path[GB_PATH_MAX];
    const bool usable = gb_nvrtc_open(&nvrtc, target, &error);
    snprintf(version, sizeof version, "%d.%d", nvrtc.major, nvrtc.minor);
    sink->text(sink, "nvrtc", gb_library_path(nvrtc.library, "nvrtcVersion", path),
               "not found; --kernel needs it");
    sink->text(sink, "nvrtc_version", usable ? version : NULL, nvrtc.library ? error.text : NULL);
    /* Nothing uses it, but scripts may read the field. */
    void *nvjpeg = gb_toolkit_open((const char *[]){GB_NVJPEG_FILES, NULL}, NULL, NULL);
    sink->text(sink, "nvjpeg", gb_library_path(nvjpeg, "nvjpegGetProperty", path), NULL);
    sink->text(sink, "searched", GB_TOOLKIT_PLACES, NULL);
}

static const char *find_driver_cache(char folder[2 * GB_PATH_MAX]) {
    const char *disabled = getenv("CUDA_CACHE_DISABLE");
    char home[GB_PATH_MAX];
    if (disabled && disabled[0] == '1')
        return NULL;
    if (gb_path_in_variable("CUDA_CACHE_PATH", folder))
        return folder;
    return gb_path_in_variable(GB_DRIVER_CACHE_VARIABLE, home) &&
                   snprintf(folder, 2 * (size_t)GB_PATH_MAX, "%s" GB_DRIVER_CACHE_FOLDER, home) > 0
               ? folder
               : NULL;
}

static void note_caches(gb_fact_sink *sink) {
    char folder[2 * GB_PATH_MAX];
    sink->text(sink, "kernel_cache", gb_cache_folder(folder) ? folder : NULL,
               "none; set " GB_CACHE_VARIABLE " or XDG_CACHE_HOME");
    sink->text(sink, "driver_cache", find_driver_cache(folder), "none, so every run compiles its kernels");
}

void gb_cuda_report_facts(const gpublur_options *options, gb_fact_sink *sink) {
    note_driver(sink);
    note_kernels(sink);
    note_toolkit(sink, note_device(sink, options->device));
    note_caches(sink);
}
