/* Our declarations of nvJPEG against nvjpeg.h, where that is installed. */
#include "support/testing.h"

#if __has_include(<nvjpeg.h>)

#include <nvjpeg.h>

#define GB_NVJPEG_TYPES_GIVEN
typedef nvjpegImage_t nv_image;
typedef nvjpegDevAllocator_t nv_device_allocator;
typedef nvjpegPinnedAllocator_t nv_pinned_allocator;
#include "tool/formats/jpeg/nvjpeg/calls.h"

#define CHECK_CONSTANT(name, their_name, value) assert_int_equal(name, (their_name));
#define CHECK_CALL(name, ...)                                                                                \
    assert_true(__builtin_types_compatible_p(__typeof__(name), cu_result(__VA_ARGS__)));

static void declarations_match(void **state) {
    GB_NVJPEG_CONSTANTS(CHECK_CONSTANT)
    GB_NVJPEG_CALLS(CHECK_CALL)
    assert_int_equal(offsetof(nv_image, pitch), 4 * sizeof(void *));
    assert_int_equal(sizeof(nv_image), 4 * (sizeof(void *) + sizeof(size_t)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(declarations_match)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) {
    print_message("skipped: nvjpeg.h is not installed\n");
    return EXIT_SKIPPED;
}

#endif
