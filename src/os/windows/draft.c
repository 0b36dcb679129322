/* A draft is marked for deletion until it is whole, so Windows itself removes it, however the program ends.
 */
#include "os/draft.h"

#include <errno.h>
#include <stdlib.h>

#include "os/file.h"
#include "os/windows/win32.h"

enum {
    MOVE_ATTEMPTS = 20,
    MOVE_PAUSE_MS = 50
};

/* Held, shared, from when a draft loses its mark until it has its name. */
static SRWLOCK publishing = SRWLOCK_INIT;

/* Ctrl-C runs this on a thread of its own, and ends the program when it returns. */
static BOOL WINAPI let_publishing_end(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&publishing);
    return FALSE;
}

void gb_guard_against_signals(void) {
    SetConsoleCtrlHandler(let_publishing_end, TRUE);
}

static bool mark_for_deletion(int descriptor, bool is_marked) {
    FILE_DISPOSITION_INFO disposition = {is_marked};
    return SetFileInformationByHandle(gb_handle_of(descriptor), FileDispositionInfo, &disposition,
                                      sizeof disposition) ||
           gb_win32_failed();
}

/* NULL if there is no such file, or its file system has none. Free it. */
static void *access_list_of(const char *path) {
    gb_wide_path wide;
    HANDLE file = gb_widen_path(&wide, path) ? gb_open_existing(&wide, READ_CONTROL, 0) : NULL;
    if (!file)
        return NULL;
    DWORD size = 0;
    GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *list = size ? malloc(size) : NULL;
    if (list && !GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, list, size, &size)) {
        free(list);
        list = NULL;
    }
    CloseHandle(file);
    return list;
}

typedef struct creation {
    SECURITY_ATTRIBUTES security;
    int descriptor;
} creation;

static bool create(const char *path, void *argument) {
    creation *c = argument;
    gb_wide_path wide;
    return gb_widen_path(&wide, path) &&
           (c->descriptor = gb_descriptor_of(CreateFileW(wide.text, GENERIC_WRITE | DELETE, 0, &c->security,
                                                         CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL))) >= 0;
}

int gb_draft_create(gb_draft *draft, const char *destination) {
    creation c = {{sizeof c.security, access_list_of(destination), FALSE}, -1};
    draft->is_marked =
        gb_claim_draft_name(draft->path, destination, create, &c) && mark_for_deletion(c.descriptor, true);
    free(c.security.lpSecurityDescriptor);
    return c.descriptor;
}

/* Whether somebody has the file open, which a failed move does not tell from a lack of permission. */
static bool is_held(const gb_wide_path *path) {
    HANDLE file = CreateFileW(path->text, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

/* Virus scanners and indexers open new files for a moment. */
static bool move(const char *from, const char *to, bool replaces) {
    gb_wide_path source, target;
    if (!gb_widen_path(&source, from) || !gb_widen_path(&target, to))
        return false;
    for (int attempt = 0; attempt < MOVE_ATTEMPTS; attempt++) {
        if (MoveFileExW(source.text, target.text, replaces ? MOVEFILE_REPLACE_EXISTING : 0))
            return true;
        gb_win32_failed();
        if (errno != EACCES && errno != EBUSY)
            return false;
        Sleep(MOVE_PAUSE_MS);
    }
    errno = is_held(&target) ? EBUSY : errno;
    return false;
}

/* On a network share, closing does not report a write that failed late, as it does on NFS. */
static bool has_arrived(int descriptor) {
    FILE_REMOTE_PROTOCOL_INFO remote;
    return !GetFileInformationByHandleEx(gb_handle_of(descriptor), FileRemoteProtocolInfo, &remote,
                                         sizeof remote) ||
           gb_sync(descriptor);
}

gb_draft_fate gb_draft_publish(gb_draft *draft, int descriptor, const char *destination, bool replaces) {
    AcquireSRWLockShared(&publishing);
    const bool is_kept =
        has_arrived(descriptor) && (!draft->is_marked || mark_for_deletion(descriptor, false));
    const gb_draft_fate fate = !gb_close(descriptor) || !is_kept          ? GB_NOT_WRITTEN
                               : move(draft->path, destination, replaces) ? GB_PUBLISHED
                                                                          : GB_NOT_MOVED;
    const int failure = errno;
    if (fate != GB_PUBLISHED)
        gb_draft_discard(draft);
    draft->path[0] = '\0';
    ReleaseSRWLockShared(&publishing);
    errno = failure;
    return fate;
}

void gb_draft_discard(gb_draft *draft) {
    if (draft->path[0])
        gb_remove_file(draft->path);
    draft->path[0] = '\0';
}
