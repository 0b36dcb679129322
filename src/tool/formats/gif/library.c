#include "tool/formats/gif/library.h"

struct gb_gif_calls gb_giflib;

bool gb_giflib_open(gb_error *error) {
    static const char *const names[] = {GB_GIF_CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"giflib", GB_GIF_FILE, "GIF", names, .calls = &gb_giflib};
    return gb_optional_open(&library, error);
}
