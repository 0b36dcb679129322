#include "lib/backends/opencl/loader.h"

#include "base/numbers.h"
#include "os/library.h"

#define CALL_ENTRY(result, name, ...) {#name, offsetof(gb_opencl_loader, name)},

static const gb_symbol CALLS[] = {GB_OPENCL_CALLS(CALL_ENTRY)};

bool gb_opencl_load(gb_opencl_loader *cl, gb_error *error) {
    cl->library = gb_library_open("libOpenCL.so.1");
    const char *missing =
        cl->library ? gb_load_symbols(cl, cl->library, CALLS, GB_COUNT(CALLS)) : gb_library_error();
    return !missing ||
           gb_fail(
               error, GPUBLUR_ERROR_UNAVAILABLE,
               "no OpenCL loader was found (%s); install ocl-icd-libopencl1, and your GPU's OpenCL driver",
               missing);
}
