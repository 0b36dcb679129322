#include "tool/formats/jpeg/nvjpeg/library.h"

#include "lib/internal.h"
#include "os/library.h"

#define CALL_ENTRY(name, ...) {#name, offsetof(gb_nvjpeg_calls, name)},

static const gb_symbol CALLS[] = {GB_NVJPEG_CALLS(CALL_ENTRY)};

static bool load(gb_nvjpeg_calls *nv, gb_error *error) {
    void *library = gb_toolkit_open("nvjpeg", NULL, NULL);
    if (!library)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "nvJPEG was not found in " GB_TOOLKIT_PLACES "; install libnvjpeg");
    const char *missing = gb_load_symbols(nv, library, CALLS, GB_COUNT(CALLS));
    return !missing || gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                               "nvJPEG is too old (it lacks %s); install version 11 or later", missing);
}

/* Smooth upsampling of colour came with 12.1, and older versions refuse its flag. */
static cu_result create_handle(gb_nvjpeg_library *library) {
    const gb_nvjpeg_calls *nv = &library->nv;
    if (nv->nvjpegCreateEx(GB_NV_HUFFMAN_ON_GPU, NULL, NULL, GB_NV_SMOOTH_CHROMA, &library->handle) == 0)
        return 0;
    return nv->nvjpegCreateEx(GB_NV_HUFFMAN_ON_GPU, NULL, NULL, 0, &library->handle);
}

bool gb_nvjpeg_library_open(gb_nvjpeg_library *library, int ordinal, gb_error *error) {
    *library = (gb_nvjpeg_library){0};
    gb_device *device = &library->device;
    if (!gb_device_open(device, ordinal, error) || !load(&library->nv, error) ||
        !gb_device_enter(device, error))
        return false;
    /* A thread that waits for the GPU is to leave its core to one that has a file to check. */
    device->cu.cuDevicePrimaryCtxSetFlags_v2(device->handle, GB_CU_SLEEP_WHILE_WAITING);
    const cu_result result = create_handle(library);
    gb_device_leave(device);
    if (result != 0)
        library->handle = NULL;
    return result == 0 ||
           gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                   "nvJPEG cannot start (its error %u); it may be newer than the driver", result);
}

void gb_nvjpeg_library_close(gb_nvjpeg_library *library) {
    gb_error ignored = {0};
    if (library->handle && gb_device_enter(&library->device, &ignored)) {
        library->nv.nvjpegDestroy(library->handle);
        gb_device_leave(&library->device);
    }
    gb_device_close(&library->device);
}
