/* NVRTC takes the embedded sources, where it is installed: one variant of each kernel, or with
 * GPUBLUR_TEST_CASES=1000 all. */
#include <string.h>

#include "lib/backends/cuda/modules.h"
#include "lib/backends/cuda/nvrtc.h"
#include "support/testing.h"

#if __has_include(<nvrtc.h>)
#include <nvrtc.h>
#define CHECK_CALL(name, ...)                                                                                \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), unsigned(__VA_ARGS__)), #name);
GB_NVRTC_CALLS(CHECK_CALL)
#endif

static gb_nvrtc nvrtc;

/* Names are FAMILY_CHANNELS_VARIANT. */
static bool ends_its_family(const gb_module_source *module) {
    const size_t family = strcspn(module->name, "1234");
    return !module[1].name || strcspn(module[1].name, "1234") != family ||
           strncmp(module->name, module[1].name, family) != 0;
}

static void the_embedded_sources_compile(void **state) {
    for (const gb_module_source *module = gb_module_sources; module->name; module++) {
        if (case_count(0) < gb_module_count && !ends_its_family(module))
            continue;
        gb_buffer cubin = {0}, log = {0};
        if (!gb_nvrtc_compile(&nvrtc, module->text, &cubin, &log, &(gb_error){0}))
            fail_msg("%s: %s", module->name, (char *)log.data);
        assert_non_null(memmem(cubin.data, cubin.size, module->name, strlen(module->name)));
        gb_buffer_free(&cubin);
        gb_buffer_free(&log);
    }
}

int main(void) {
    gb_error error = {0};
    if (!gb_nvrtc_open(&nvrtc, GB_ANY_TARGET, &error)) {
        print_message("skipped: %s\n", error.text);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_embedded_sources_compile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
