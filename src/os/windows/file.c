#include "os/file.h"

#include <errno.h>
#include <io.h>
#include <string.h>

#include "base/numbers.h"
#include "os/draft.h"
#include "os/windows/win32.h"

/* Larger transfers fail on some network drives. */
static DWORD at_once(size_t count) {
    return (DWORD)(count < 16 << 20 ? count : 16 << 20);
}

int gb_open_for_reading(const char *path) {
    gb_wide_path wide;
    return gb_widen_path(&wide, path) ? gb_descriptor_of(gb_open_existing(&wide, GENERIC_READ, 0)) : -1;
}

int gb_create_new_file(const char *path) {
    gb_wide_path wide;
    return gb_widen_path(&wide, path)
               ? gb_descriptor_of(CreateFileW(wide.text, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                              NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL))
               : -1;
}

int gb_open_device(const char *path) {
    gb_wide_path wide;
    errno = EISDIR;
    return gb_look_at(path).kind != GB_FOLDER && gb_widen_path(&wide, path)
               ? gb_descriptor_of(gb_open_existing(&wide, GENERIC_WRITE, 0))
               : -1;
}

int gb_duplicate(int descriptor) {
    return _dup(descriptor);
}

bool gb_close(int descriptor) {
    return _close(descriptor) == 0;
}

FILE *gb_open_stream(const char *path, bool for_writing) {
    gb_wide_path wide;
    return gb_widen_path(&wide, path) ? _wfopen(wide.text, for_writing ? L"wbN" : L"rbN") : NULL;
}

int64_t gb_file_position(int descriptor) {
    return _lseeki64(descriptor, 0, SEEK_CUR);
}

static bool is_live_pipe(HANDLE file) {
    return GetFileType(file) == FILE_TYPE_PIPE && PeekNamedPipe(file, NULL, 0, NULL, NULL, NULL);
}

/* A pipe ends with an error. It also passes on a write of no bytes, which is not its end. */
static ptrdiff_t read_from(HANDLE file, void *bytes, size_t most, OVERLAPPED *place) {
    DWORD count;
    do {
        if (!ReadFile(file, bytes, at_once(most), &count, place))
            return GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE ||
                           gb_win32_failed()
                       ? 0
                       : -1;
    } while (count == 0 && most > 0 && is_live_pipe(file));
    return count;
}

ptrdiff_t gb_read_some(int descriptor, void *bytes, size_t most) {
    return read_from(gb_handle_of(descriptor), bytes, most, NULL);
}

bool gb_write_all(int descriptor, const void *bytes, size_t count) {
    DWORD written;
    for (size_t done = 0; done < count; done += written)
        if (!WriteFile(gb_handle_of(descriptor), (const char *)bytes + done, at_once(count - done), &written,
                       NULL))
            return gb_win32_failed();
    return true;
}

/* Windows has no transfer that leaves the position alone. So it is put back, and threads take turns. */
static SRWLOCK *lock_of(int descriptor) {
    static SRWLOCK locks[64];
    return &locks[(size_t)descriptor % GB_COUNT(locks)];
}

static int64_t borrow_position(int descriptor) {
    AcquireSRWLockExclusive(lock_of(descriptor));
    return gb_file_position(descriptor);
}

static bool return_position(int descriptor, int64_t position) {
    const bool is_back = _lseeki64(descriptor, position, SEEK_SET) == position;
    ReleaseSRWLockExclusive(lock_of(descriptor));
    return is_back;
}

ptrdiff_t gb_read_some_at(int descriptor, int64_t offset, void *bytes, size_t most) {
    const int64_t position = borrow_position(descriptor);
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    const ptrdiff_t count = read_from(gb_handle_of(descriptor), bytes, most, &place);
    return return_position(descriptor, position) ? count : -1;
}

bool gb_write_all_at(int descriptor, int64_t offset, const void *bytes, size_t count) {
    const int64_t position = borrow_position(descriptor);
    const bool written =
        _lseeki64(descriptor, offset, SEEK_SET) == offset && gb_write_all(descriptor, bytes, count);
    return return_position(descriptor, position) && written;
}

bool gb_sync(int descriptor) {
    return FlushFileBuffers(gb_handle_of(descriptor)) || gb_win32_failed();
}

/* It is private because the folders of a user's profile are. */
bool gb_write_private_file(const char *path, const void *bytes, size_t count) {
    char draft[GB_PATH_MAX];
    gb_wide_path from, to;
    int file;
    if (!gb_claim_draft_name(draft, path, gb_claim_by_creating, &file))
        return false;
    const bool written = gb_write_all(file, bytes, count);
    if (gb_close(file) && written && gb_widen_path(&from, draft) && gb_widen_path(&to, path) &&
        MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING))
        return true;
    gb_remove_file(draft);
    return false;
}

const char *gb_reason(int error_number) {
    switch (error_number) {
    case EBUSY:
        return "another program has it open";
    case GB_BAD_NAME:
        return "Windows does not allow that name";
    case EILSEQ:
        return "the name is not UTF-8; save the list that holds it as UTF-8";
    default:
        return strerror(error_number);
    }
}
