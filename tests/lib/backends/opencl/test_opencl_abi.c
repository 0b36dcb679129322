/* Our declarations of OpenCL against Khronos's headers, where those are installed. */
#include "lib/backends/opencl/loader.h"
#include "support/testing.h"

#if __has_include(<CL/cl_ext.h>)

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext.h>

#define CHECK_CONSTANT(name, value) assert_int_equal(GB_##name, name);
#define CHECK_CALL(result, name, ...)                                                                        \
    assert_true(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)));

static void constants_match(void **state) {
    GB_OPENCL_CONSTANTS(CHECK_CONSTANT)
}

static void calls_match(void **state) {
    GB_OPENCL_CALLS(CHECK_CALL)
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(constants_match), cmocka_unit_test(calls_match)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) {
    print_message("skipped: OpenCL's headers are not installed\n");
    return EXIT_SKIPPED;
}

#endif
