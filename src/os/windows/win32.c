#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#include "base/numbers.h"

static const struct {
    DWORD code;
    int error_number;
} ERRORS[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
              {ERROR_PATH_NOT_FOUND, ENOENT},
              {ERROR_INVALID_DRIVE, ENOENT},
              {ERROR_BAD_NETPATH, ENOENT},
              {ERROR_BAD_NET_NAME, ENOENT},
              {ERROR_NOT_READY, ENODEV},
              {ERROR_DIRECTORY, ENOTDIR},
              {ERROR_ACCESS_DENIED, EACCES},
              {ERROR_WRITE_PROTECT, EROFS},
              {ERROR_SHARING_VIOLATION, EBUSY},
              {ERROR_LOCK_VIOLATION, EBUSY},
              {ERROR_FILE_EXISTS, EEXIST},
              {ERROR_ALREADY_EXISTS, EEXIST},
              {ERROR_DISK_FULL, ENOSPC},
              {ERROR_HANDLE_DISK_FULL, ENOSPC},
              {ERROR_FILE_TOO_LARGE, EFBIG},
              {ERROR_BROKEN_PIPE, EPIPE},
              {ERROR_NO_DATA, EPIPE},
              {ERROR_PIPE_NOT_CONNECTED, EPIPE},
              {ERROR_INVALID_HANDLE, EBADF},
              {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
              {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
              {ERROR_OUTOFMEMORY, ENOMEM},
              {ERROR_INVALID_NAME, GB_BAD_NAME},
              {ERROR_BAD_PATHNAME, GB_BAD_NAME},
              {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
              {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
              {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}};

bool gb_win32_failed(void) {
    const DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < GB_COUNT(ERRORS); i++)
        errno = ERRORS[i].code == code ? ERRORS[i].error_number : errno;
    return false;
}

static bool refuse(int error_number) {
    errno = error_number;
    return false;
}

static bool begins_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

bool gb_is_device(const gb_wide_path *wide) {
    return begins_with(wide->text, L"\\\\.\\");
}

/* Windows takes "photos/nul.png" for a device too, and the picture would vanish. */
static bool is_meant_as_device(const char *path) {
    return strncmp(path, "//./", 4) == 0 || !strpbrk(path, "./");
}

/* `full` becomes \\?\C:\a for C:\a, and \\?\UNC\server\a for \\server\a. */
static bool lift_limit(gb_wide_path *full) {
    const bool is_shared = begins_with(full->text, L"\\\\");
    const wchar_t *prefix = is_shared ? L"\\\\?\\UNC" : L"\\\\?\\";
    const size_t added = wcslen(prefix), kept = wcslen(full->text + is_shared) + 1;
    if (added + kept > GB_WIDE_PATH_MAX)
        return refuse(ENAMETOOLONG);
    wmemmove(full->text + added, full->text + is_shared, kept);
    wmemcpy(full->text, prefix, added);
    return true;
}

bool gb_widen_path(gb_wide_path *wide, const char *path) {
    wchar_t given[GB_PATH_MAX];
    if (strlen(path) >= GB_PATH_MAX)
        return refuse(ENAMETOOLONG);
    if (!path[0] || strpbrk(path + gb_drive_length(path), "*?"))
        return refuse(ENOENT);
    if (strchr(path + gb_drive_length(path), ':')) /* it would name a hidden stream of another file */
        return refuse(GB_BAD_NAME);
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, GB_PATH_MAX))
        return gb_win32_failed();
    for (wchar_t *slash = given; (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    const DWORD length = GetFullPathNameW(given, GB_WIDE_PATH_MAX, wide->text, NULL);
    if (length == 0 || length >= GB_WIDE_PATH_MAX)
        return length ? refuse(ENAMETOOLONG) : gb_win32_failed();
    if (gb_is_device(wide))
        return is_meant_as_device(path) || refuse(GB_BAD_NAME);
    return begins_with(wide->text, L"\\\\?\\") || lift_limit(wide);
}

void gb_use_slashes(char *path) {
    while ((path = strchr(path, '\\')))
        *path = '/';
}

bool gb_narrow_path(char path[GB_PATH_MAX], const wchar_t *wide) {
    const bool is_shared = begins_with(wide, L"\\\\?\\UNC\\"),
               has_drive = begins_with(wide, L"\\\\?\\") && wide[4] && wide[5] == L':';
    wide += is_shared ? 6 : has_drive ? 4 : 0;
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, GB_PATH_MAX, NULL, NULL))
        return gb_win32_failed();
    if (is_shared)
        path[0] = '/'; /* in place of UNC's C */
    gb_use_slashes(path);
    return true;
}

HANDLE gb_open_existing(const gb_wide_path *wide, DWORD access, DWORD flags) {
    HANDLE file = CreateFileW(wide->text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return file != INVALID_HANDLE_VALUE || gb_win32_failed() ? file : NULL;
}

int gb_descriptor_of(HANDLE handle) {
    if (handle == INVALID_HANDLE_VALUE)
        gb_win32_failed();
    if (!handle || handle == INVALID_HANDLE_VALUE)
        return -1;
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(handle);
    return descriptor;
}

/* The runtime would end the program for a descriptor of -1. */
HANDLE gb_handle_of(int descriptor) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the runtime gives it */
    return descriptor < 0 ? NULL : (HANDLE)_get_osfhandle(descriptor);
}

bool gb_visit_folder(const char *path, gb_entry_visitor *visit, void *argument) {
    gb_wide_path wide;
    if (!gb_widen_path(&wide, path[0] ? path : "."))
        return false;
    const bool has_slash = wide.text[wcslen(wide.text) - 1] == L'\\';
    errno = ENAMETOOLONG;
    if (wcslen(wide.text) + 3 > GB_WIDE_PATH_MAX)
        return false;
    wcsncat(wide.text, has_slash ? L"*" : L"\\*", 3);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) /* an empty drive has not even a "." */
        return GetLastError() == ERROR_FILE_NOT_FOUND || gb_win32_failed();
    bool goes_on = visit(argument, &entry);
    while (goes_on && FindNextFileW(search, &entry))
        goes_on = visit(argument, &entry);
    const bool is_whole = goes_on && (GetLastError() == ERROR_NO_MORE_FILES || gb_win32_failed());
    FindClose(search);
    return is_whole;
}
