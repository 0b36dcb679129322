#include "os/scratch.h"

#include "os/draft.h"
#include "os/file.h"
#include "os/windows/win32.h"

static bool claim_temporary_name(char path[GB_PATH_MAX], gb_claim *claim, int *descriptor) {
    wchar_t wide[MAX_PATH + 2];
    char folder[GB_PATH_MAX];
    *descriptor = -1;
    return (GetTempPathW(ARRAYSIZE(wide), wide) || gb_win32_failed()) && gb_narrow_path(folder, wide) &&
           gb_claim_draft_name(path, folder, claim, descriptor);
}

static bool create_scratch(const char *path, void *descriptor) {
    gb_wide_path wide;
    return gb_widen_path(&wide, path) &&
           (*(int *)descriptor = gb_descriptor_of(
                CreateFileW(wide.text, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_NEW,
                            FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL))) >= 0;
}

int gb_open_scratch_file(void) {
    char path[GB_PATH_MAX];
    int descriptor;
    claim_temporary_name(path, create_scratch, &descriptor);
    return descriptor;
}

/* fopen cannot open a file that is to be deleted on closing, so this is an ordinary one. */
bool gb_lend_file(gb_lent_file *file, const void *bytes, size_t count) {
    return claim_temporary_name(file->path, gb_claim_by_creating, &file->descriptor) &&
           gb_write_all(file->descriptor, bytes, count);
}

void gb_take_back_file(gb_lent_file *file) {
    if (!file->path[0])
        return;
    gb_close(file->descriptor);
    gb_remove_file(file->path);
    file->path[0] = '\0';
}
