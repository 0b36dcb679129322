#include "codec/tiff_library.h"

#include <pthread.h>

#include "base/numbers.h"
#include "base/symbols.h"

#define CALL_ENTRY(name) {#name, offsetof(gb_tiff_calls, name)},

static const gb_symbol CALLS[] = {GB_TIFF_CALLS(CALL_ENTRY)};

gb_tiff_calls gb_libtiff;

static bool load(gb_error *error) {
    errno = 0;
    void *library = dlopen(GB_TIFF_SONAME, RTLD_LAZY | RTLD_LOCAL);
    return (library && !gb_load_symbols(&gb_libtiff, library, CALLS, GB_COUNT(CALLS))) ||
           (gb_had_enough_memory(error) &&
            gb_fail_file(error, "cannot read TIFF without " GB_TIFF_SONAME "; install it"));
}

bool gb_tiff_library_open(void (*set_up)(void), gb_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool loaded;
    pthread_mutex_lock(&lock);
    if (!loaded && load(error)) {
        set_up();
        loaded = true;
    }
    const bool usable = loaded;
    pthread_mutex_unlock(&lock);
    return usable;
}
