#include "lib/backends/cuda/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "lib/backends/cuda/diagnosis.h"
#include "lib/backends/cuda/modules.h"
#include "lib/backends/cuda/nvrtc.h"
#include "lib/backends/gpu/cache.h"
#include "os/clock.h"

static const char REFUSED[] = "the driver refused gpublur's kernels";

static bool open_nvrtc(const gb_device *device, gb_nvrtc *nvrtc, gb_error *error) {
    return gb_nvrtc_open(nvrtc, (gb_nvrtc_target){device->capability, device->driver_version}, error);
}

/* The release stands for the compiler's options. */
static uint64_t key_of(const gb_nvrtc *nvrtc, const char *text) {
    const int versions[] = {nvrtc->major, nvrtc->minor, nvrtc->target.capability};
    uint64_t key = gb_hash(gb_hash_text(GB_EMPTY_HASH, GPUBLUR_VERSION), versions, sizeof versions);
    for (int i = 0; i < gb_source_count; i++)
        key = gb_hash_text(key, gb_source_texts[i]);
    return gb_hash_text(key, text);
}

/* A text that is not self-contained reads files, and is never cached. */
static bool find_code(const gb_nvrtc *nvrtc, const char *text, bool is_self_contained, gb_buffer *code,
                      gb_error *error) {
    const uint64_t key = key_of(nvrtc, text);
    if (is_self_contained && gb_cache_load(key, "cubin", code))
        return true;
    gb_buffer log = {0};
    const bool compiled = gb_nvrtc_compile(nvrtc, text, code, &log, error);
    gb_buffer_free(&log);
    if (compiled && is_self_contained)
        gb_cache_store(key, "cubin", code);
    return compiled;
}

static bool load_with_nvrtc(gb_device *device, const gb_nvrtc *nvrtc, gb_kernel *kernel, const char *text,
                            bool is_self_contained) {
    gb_buffer code = {0};
    const bool loaded = find_code(nvrtc, text, is_self_contained, &code, device->gpu.error) &&
                        gb_device_check_as(device, device->cu.cuModuleLoadData(&kernel->module, code.data),
                                           GPUBLUR_ERROR_UNAVAILABLE,
                                           "the driver refused NVRTC's code, so NVRTC may be newer than it");
    gb_buffer_free(&code);
    return loaded;
}

static bool load_embedded(gb_device *device, gb_kernel *kernel, const gb_module_source *source) {
    gb_nvrtc nvrtc;
    if (!source->packed_ptx)
        return open_nvrtc(device, &nvrtc, device->gpu.error) &&
               load_with_nvrtc(device, &nvrtc, kernel, source->text, true);
    gb_buffer ptx = {0};
    const bool unpacked = gb_unpack_module(&ptx, source, device->gpu.error);
    const cu_result result =
        unpacked ? device->cu.cuModuleLoadData(&kernel->module, ptx.data) : GB_CU_SUCCESS;
    gb_buffer_free(&ptx);
    if (!unpacked)
        return false;
    device->refuses_ptx |= gb_refuses_ptx(result);
    if (gb_refuses_ptx(result) && open_nvrtc(device, &nvrtc, &(gb_error){0}))
        return load_with_nvrtc(device, &nvrtc, kernel, source->text, true);
    return gb_device_check_as(device, result, GPUBLUR_ERROR_UNAVAILABLE, REFUSED);
}

/* Ours take all their shared memory at the launch, and may ask for all that there is. */
static void find_function(gb_device *device, gb_kernel *kernel, const char *name) {
    cu_function function = NULL;
    if (gb_device_check(device, device->cu.cuModuleGetFunction(&function, kernel->module, name), REFUSED) &&
        gb_device_check(
            device,
            device->cu.cuFuncSetAttribute(function, GB_CU_FUNCTION_SHARED_LIMIT, device->gpu.shared_limit),
            REFUSED))
        kernel->function = function;
}

cu_function gb_device_kernel(gb_device *device, const char *name) {
    for (int i = 0; i < gb_module_count; i++) {
        gb_kernel *kernel = &device->kernels[i];
        if (strcmp(gb_module_sources[i].name, name) != 0)
            continue;
        const double start = gb_now_ms();
        if (!kernel->function && (kernel->module || load_embedded(device, kernel, &gb_module_sources[i]))) {
            find_function(device, kernel, name);
            device->gpu.startup_ms += gb_now_ms() - start;
        }
        return kernel->function;
    }
    gb_error_set(device->gpu.error, GPUBLUR_ERROR_UNAVAILABLE, "this build lacks the kernel %s", name);
    return NULL;
}

char *gb_wrap_user_source(const char *source, gb_error *error) {
    static const char head[] = "#include \"cuda/user/main.h\"\n#line 1\n";
    const size_t size = sizeof head + strlen(source) + 1;
    char *text = malloc(size);
    if (text)
        snprintf(text, size, "%s%s\n", head, source);
    else
        gb_fail_memory(error);
    return text;
}

/* The files that a source reads from the disk cannot be known from outside the compiler. */
static bool may_read_files(const char *source) {
    return strstr(source, "include") || strstr(source, "import");
}

/* It takes no shared memory at the launch, so whatever it declares itself has room. */
cu_function gb_device_user_kernel(gb_device *device, const char *source) {
    gb_kernel *kernel = &device->user_kernel;
    const uint64_t hash = gb_hash_text(GB_EMPTY_HASH, source);
    if (kernel->function && hash == device->user_source_hash)
        return kernel->function;
    if (kernel->module)
        device->cu.cuModuleUnload(kernel->module);
    *kernel = (gb_kernel){0};
    device->user_source_hash = hash;
    const double start = gb_now_ms();
    gb_nvrtc nvrtc;
    char *text = gb_wrap_user_source(source, device->gpu.error);
    cu_function function = NULL;
    if (text && open_nvrtc(device, &nvrtc, device->gpu.error) &&
        load_with_nvrtc(device, &nvrtc, kernel, text, !may_read_files(source)) &&
        gb_device_check(device, device->cu.cuModuleGetFunction(&function, kernel->module, "user_kernel"),
                        REFUSED))
        kernel->function = function;
    free(text);
    device->gpu.startup_ms += gb_now_ms() - start;
    return kernel->function;
}
