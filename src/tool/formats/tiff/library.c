#include "tool/formats/tiff/library.h"

#include "base/numbers.h"
#include "os/library.h"
#include "os/thread.h"

#define CALL_ENTRY(name) {#name, offsetof(gb_tiff_calls, name)},

static const gb_symbol CALLS[] = {GB_TIFF_CALLS(CALL_ENTRY)};

gb_tiff_calls gb_libtiff;

static bool load(gb_error *error) {
    errno = 0;
    void *library = gb_library_open(GB_TIFF_SONAME);
    return (library && !gb_load_symbols(&gb_libtiff, library, CALLS, GB_COUNT(CALLS))) ||
           (gb_had_enough_memory(error) &&
            gb_fail_file(error, "cannot read TIFF without " GB_TIFF_SONAME "; install it"));
}

bool gb_tiff_library_open(void (*set_up)(void), gb_error *error) {
    static gb_mutex lock = GB_MUTEX_INIT;
    static bool loaded;
    gb_lock(&lock);
    if (!loaded && load(error)) {
        set_up();
        loaded = true;
    }
    const bool usable = loaded;
    gb_unlock(&lock);
    return usable;
}
