#include "os/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/draft.h"
#include "os/file.h"
#include "os/posix/extras.h"

int gb_open_scratch_file(void) {
    char chosen[GB_PATH_MAX], path[GB_PATH_MAX + 32];
    const char *folder = gb_path_in_variable("TMPDIR", chosen) ? chosen : "/tmp";
    int descriptor = gb_open_unnamed_file(folder, 0600);
    snprintf(path, sizeof path, "%s/" GB_DRAFT_PREFIX "XXXXXX", folder);
    if (descriptor < 0 && (descriptor = mkostemp(path, O_CLOEXEC)) >= 0)
        unlink(path);
    return descriptor;
}

/* On macOS, whoever opens the path shares our position, so that stays at the start. */
bool gb_lend_file(gb_lent_file *file, const void *bytes, size_t count) {
    const int in_memory = gb_open_memory_file();
    file->descriptor = in_memory >= 0 ? in_memory : gb_open_scratch_file();
    if (file->descriptor < 0)
        return false;
    snprintf(file->path, sizeof file->path, "%s/%d", in_memory >= 0 ? "/proc/self/fd" : "/dev/fd",
             file->descriptor);
    return gb_write_all_at(file->descriptor, 0, bytes, count);
}

void gb_take_back_file(gb_lent_file *file) {
    if (file->path[0])
        close(file->descriptor);
    file->path[0] = '\0';
}
