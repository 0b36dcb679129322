#include "cuda/driver.h"

#include <dlfcn.h>
#include <string.h>

#include "base/numbers.h"

#define CALL_ENTRY(name, ...) {#name, offsetof(gb_driver, name)},

static const struct {
    const char *name;
    size_t offset;
} CALLS[] = {GB_DRIVER_CALLS(CALL_ENTRY)};

bool gb_driver_open(gb_driver *driver, gb_error *error) {
    /* Without the ".1" this could find the toolkit's stub, which only links. */
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "no NVIDIA driver was found (%s)", dlerror());
    for (size_t i = 0; i < GB_COUNT(CALLS); i++) {
        void *address = dlsym(library, CALLS[i].name);
        if (!address)
            return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                           "the NVIDIA driver is too old (it lacks %s); install version 450 or later",
                           CALLS[i].name);
        memcpy((char *)driver + CALLS[i].offset, &address, sizeof address);
    }
    return true;
}
