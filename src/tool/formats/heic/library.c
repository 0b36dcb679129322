#include "tool/formats/heic/library.h"

#include <string.h>

struct gb_heif_calls gb_libheif;

/* This finds its codecs. One that fails to load is missed when it is asked for. */
static void set_up(void) {
    gb_libheif.heif_init(NULL);
}

bool gb_libheif_open(gb_error *error) {
    static const char *const names[] = {GB_HEIF_CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"libheif", GB_HEIF_FILE, "HEIC",
                                          names,     &gb_libheif,  .set_up = set_up};
    return gb_optional_open(&library, error);
}

bool gb_heif_check(struct heif_error result, const char *doing, gb_error *error) {
    const char *message = result.message ? result.message : "";
    return result.code == heif_error_Ok ||
           gb_fail_file(error, "cannot %s this HEIC: %.*s", doing, (int)strcspn(message, "\n"), message);
}
