/* Our declarations of the driver against cuda.h, where that is installed. */
#include "lib/backends/cuda/driver.h"
#include "support/testing.h"

#if __has_include(<cuda.h>)

/* This keeps cuda.h from renaming calls to their newest versions, and has it declare every version. */
#define __CUDA_API_VERSION_INTERNAL /* NOLINT(bugprone-reserved-identifier) */
#include <cuda.h>

#define CHECK_CONSTANT(name, cuda_name, value) assert_int_equal(name, cuda_name);
#define CHECK_CALL(name, ...)                                                                                \
    assert_true(__builtin_types_compatible_p(__typeof__(name), cu_result(__VA_ARGS__)));

static void constants_match(void **state) {
    GB_DRIVER_CONSTANTS(CHECK_CONSTANT)
}

static void calls_match(void **state) {
    GB_DRIVER_CALLS(CHECK_CALL)
    GB_POOL_CALLS(CHECK_CALL)
    assert_int_equal(sizeof(cu_pool_properties), sizeof(CUmemPoolProps));
    assert_int_equal(offsetof(cu_pool_properties, location_type), offsetof(CUmemPoolProps, location.type));
    assert_int_equal(offsetof(cu_pool_properties, device), offsetof(CUmemPoolProps, location.id));
}

static void the_copy_struct_matches(void **state) {
    assert_int_equal(sizeof(cu_copy), sizeof(CUDA_MEMCPY2D));
    assert_int_equal(offsetof(cu_copy, from.memory_type), offsetof(CUDA_MEMCPY2D, srcMemoryType));
    assert_int_equal(offsetof(cu_copy, from.host), offsetof(CUDA_MEMCPY2D, srcHost));
    assert_int_equal(offsetof(cu_copy, to.device), offsetof(CUDA_MEMCPY2D, dstDevice));
    assert_int_equal(offsetof(cu_copy, to.pitch), offsetof(CUDA_MEMCPY2D, dstPitch));
    assert_int_equal(offsetof(cu_copy, rows), offsetof(CUDA_MEMCPY2D, Height));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(constants_match), cmocka_unit_test(calls_match),
                                       cmocka_unit_test(the_copy_struct_matches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) {
    print_message("skipped: cuda.h is not installed\n");
    return EXIT_SKIPPED;
}

#endif
