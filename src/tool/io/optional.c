#include "tool/io/optional.h"

#include "os/library.h"
#include "os/thread.h"

static bool load(const gb_optional_library *library, gb_error *error) {
    errno = 0;
    void *handle = gb_library_open(library->file);
    if (!handle)
        return gb_had_enough_memory(error) &&
               gb_fail_file(error, "%s needs %s, which cannot be loaded; install %s", library->purpose,
                            library->file, library->title);
    for (size_t i = 0; library->names[i]; i++)
        if (gb_load_symbols(library->calls, handle, &(gb_symbol){library->names[i], i * sizeof(void *)}, 1))
            return gb_fail_file(error, "%s needs %s, which %s lacks; install a newer %s", library->purpose,
                                library->names[i], library->file, library->title);
    return true;
}

bool gb_optional_open(gb_optional_library *library, gb_error *error) {
    static gb_mutex lock = GB_MUTEX_INIT;
    gb_lock(&lock);
    if (!library->is_open && load(library, error)) {
        if (library->set_up)
            library->set_up();
        library->is_open = true;
    }
    const bool is_open = library->is_open;
    gb_unlock(&lock);
    return is_open;
}
