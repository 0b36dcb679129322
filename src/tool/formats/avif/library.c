#include "tool/formats/avif/library.h"

struct gb_avif_calls gb_libavif;

bool gb_libavif_open(gb_error *error) {
    static const char *const names[] = {GB_AVIF_CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"libavif", GB_AVIF_FILE, "AVIF", names, .calls = &gb_libavif};
    return gb_optional_open(&library, error);
}

bool gb_avif_check(avifResult result, const char *doing, gb_error *error) {
    if (result == AVIF_RESULT_OUT_OF_MEMORY)
        return gb_fail_memory(error);
    return result == AVIF_RESULT_OK ||
           gb_fail_file(error, "cannot %s this AVIF: %s", doing, gb_libavif.avifResultToString(result));
}
