#include "os/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "base/hash.h"
#include "os/windows/win32.h"

void gb_tidy_path(char *path) {
    gb_use_slashes(path);
    for (char *end = strchr(path, '\0'); end > path + 1 && end[-1] == ' ';)
        *--end = '\0';
}

size_t gb_drive_length(const char *path) {
    const size_t prefix = strncmp(path, "//?/", 4) == 0 ? 4 : 0;
    return isalpha((unsigned char)path[prefix]) && path[prefix + 1] == ':' ? prefix + 2 : prefix;
}

size_t gb_server_length(const char *path) {
    const bool has_server = strspn(path, "/") >= 2 && !strchr(path, ':');
    return has_server ? 2 + strcspn(path + 2, "/") : 0;
}

/* getenv would turn what is outside the user's code page into question marks. */
bool gb_path_in_variable(const char *name, char path[GB_PATH_MAX]) {
    wchar_t wide_name[64], value[GB_PATH_MAX];
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, ARRAYSIZE(wide_name)))
        return false;
    const DWORD length = GetEnvironmentVariableW(wide_name, value, GB_PATH_MAX);
    return length > 0 && length < GB_PATH_MAX && gb_narrow_path(path, value);
}

static bool find_final_path(HANDLE file, gb_wide_path *final, DWORD style) {
    const DWORD length = GetFinalPathNameByHandleW(file, final->text, GB_WIDE_PATH_MAX, style);
    errno = ENAMETOOLONG;
    return length ? length < GB_WIDE_PATH_MAX : gb_win32_failed();
}

/* Only ReFS needs the longer number. Some network drives give every file 0, and one image would get the
 * regions of another, so there the path stands in. */
static uint64_t identity_of(HANDLE file, const BY_HANDLE_FILE_INFORMATION *about) {
    FILE_ID_INFO id;
    gb_wide_path final;
    const uint64_t volume = gb_hash(GB_EMPTY_HASH, &about->dwVolumeSerialNumber, sizeof(DWORD));
    const uint64_t index = (uint64_t)about->nFileIndexHigh << 32 | about->nFileIndexLow;
    if (index == 0 || index == UINT64_MAX)
        return find_final_path(file, &final, VOLUME_NAME_NT)
                   ? gb_hash(GB_EMPTY_HASH, final.text, wcslen(final.text) * sizeof(wchar_t))
                   : 0;
    return GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id)
               ? gb_hash(GB_EMPTY_HASH, &id, sizeof id)
               : volume ^ index;
}

static const gb_file_info NAMELESS = {.kind = GB_SPECIAL_FILE, .identity = 1};

static gb_file_info info_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION about;
    const DWORD type = GetFileType(file);
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR)
        return NAMELESS;
    const uint64_t identity =
        GetFileInformationByHandle(file, &about) || gb_win32_failed() ? identity_of(file, &about) : 0;
    if (!identity)
        return (gb_file_info){0};
    return (gb_file_info){about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? GB_FOLDER : GB_REGULAR_FILE,
                          identity, (int64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow};
}

/* To open a named pipe would use it up. */
static gb_file_info look_at(const char *path, DWORD flags) {
    gb_wide_path wide;
    if (!gb_widen_path(&wide, path))
        return (gb_file_info){0};
    if (gb_is_device(&wide))
        return (gb_file_info){.kind = GB_SPECIAL_FILE,
                              .identity = gb_hash(GB_EMPTY_HASH, path, strlen(path))};
    HANDLE file = gb_open_existing(&wide, FILE_READ_ATTRIBUTES, flags);
    if (!file)
        return (gb_file_info){0};
    const gb_file_info info = info_of(file);
    CloseHandle(file);
    return info;
}

gb_file_info gb_look_at(const char *path) {
    return look_at(path, 0);
}

gb_file_info gb_look_at_name(const char *path) {
    return look_at(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

/* One that is open and tells nothing of itself can still be read like a pipe. */
gb_file_info gb_look_at_open_file(int descriptor) {
    const gb_file_info info = info_of(gb_handle_of(descriptor));
    return info.kind == GB_ABSENT && GetFileType(gb_handle_of(descriptor)) == FILE_TYPE_DISK ? NAMELESS
                                                                                             : info;
}

static bool has_attribute(const char *path, DWORD attribute) {
    gb_wide_path wide;
    const DWORD all = gb_widen_path(&wide, path) && !gb_is_device(&wide) ? GetFileAttributesW(wide.text)
                                                                         : INVALID_FILE_ATTRIBUTES;
    return all != INVALID_FILE_ATTRIBUTES && all & attribute;
}

/* A move needs only the right to delete, so it would replace a file whose access list forbids writing. */
static bool is_denied(const char *path) {
    gb_wide_path wide;
    HANDLE file = gb_widen_path(&wide, path) ? gb_open_existing(&wide, FILE_WRITE_DATA, 0) : NULL;
    if (file)
        CloseHandle(file);
    return !file && errno == EACCES;
}

bool gb_is_writable(const char *path) {
    const bool is_protected = has_attribute(path, FILE_ATTRIBUTE_READONLY) || is_denied(path);
    errno = EACCES;
    return !is_protected;
}

char *gb_real_path(const char *path, char real[GB_PATH_MAX]) {
    gb_wide_path wide;
    HANDLE file = gb_widen_path(&wide, path) ? gb_open_existing(&wide, FILE_READ_ATTRIBUTES, 0) : NULL;
    if (!file)
        return NULL;
    const bool found = find_final_path(file, &wide, VOLUME_NAME_DOS) && gb_narrow_path(real, wide.text);
    CloseHandle(file);
    return found ? real : NULL;
}

/* A link that leads nowhere is an error here. */
bool gb_follow_links(const char *path, char target[GB_PATH_MAX]) {
    if (has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT))
        return gb_real_path(path, target);
    errno = ENAMETOOLONG;
    return snprintf(target, GB_PATH_MAX, "%s", path) < GB_PATH_MAX;
}

int gb_descriptor_named(const char *path) {
    (void)path;
    return -1;
}

bool gb_remove_file(const char *path) {
    gb_wide_path wide;
    return gb_widen_path(&wide, path) && (DeleteFileW(wide.text) || gb_win32_failed());
}

/* For the root of a drive or a share, the error is not that it exists. */
bool gb_create_folder(const char *path, bool is_private) {
    (void)is_private; /* it inherits that from the user's profile */
    gb_wide_path wide;
    if (!gb_widen_path(&wide, path))
        return false;
    return CreateDirectoryW(wide.text, NULL) || gb_win32_failed() || errno == EEXIST ||
           GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES;
}

static bool add_name(void *names, const WIN32_FIND_DATAW *entry) {
    char name[GB_PATH_MAX];
    return gb_narrow_path(name, entry->cFileName) && gb_add_to_listing(names, name);
}

bool gb_list_folder(const char *path, gb_array *names) {
    return gb_visit_folder(path, add_name, names);
}
