#include "lib/backends/cuda/driver.h"

#include "base/numbers.h"
#include "os/library.h"
#include "os/system.h"

#define CALL_ENTRY(name, ...) {#name, offsetof(gb_driver, name)},

static const gb_symbol CALLS[] = {GB_DRIVER_CALLS(CALL_ENTRY)}, POOL_CALLS[] = {GB_POOL_CALLS(CALL_ENTRY)};

bool gb_driver_open(gb_driver *driver, gb_error *error) {
    void *library = driver->library = gb_library_open(GB_CUDA_DRIVER);
    if (!library)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "no NVIDIA driver was found (%s); " GB_NO_DRIVER_REMEDY, gb_library_error());
    gb_load_symbols(driver, library, POOL_CALLS, GB_COUNT(POOL_CALLS));
    const char *missing = gb_load_symbols(driver, library, CALLS, GB_COUNT(CALLS));
    return !missing ||
           gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                   "the NVIDIA driver is too old (it lacks %s); install version 450 or later", missing);
}
