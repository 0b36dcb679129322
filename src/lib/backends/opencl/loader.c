#include "lib/backends/opencl/loader.h"

#include "base/numbers.h"
#include "os/library.h"
#include "os/system.h"

#define CALL_ENTRY(result, name, ...) {#name, offsetof(gb_opencl_loader, name)},

static const gb_symbol CALLS[] = {GB_OPENCL_CALLS(CALL_ENTRY)};

bool gb_opencl_load(gb_opencl_loader *cl, gb_error *error) {
    cl->library = gb_library_open(GB_OPENCL_LOADER);
    const char *missing =
        cl->library ? gb_load_symbols(cl, cl->library, CALLS, GB_COUNT(CALLS)) : gb_library_error();
    return !missing || gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                               "no OpenCL loader was found (%s); " GB_NO_LOADER_REMEDY, missing);
}
