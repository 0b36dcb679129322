/* Between our conventions and Win32's: UTF-8 and UTF-16, descriptors and handles, errno and error codes. */
#ifndef GB_OS_WINDOWS_WIN32_H
#define GB_OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "os/path.h"

/* With room for the current folder before a relative path. */
enum {
    GB_WIDE_PATH_MAX = 2 * GB_PATH_MAX
};

/* The errno for a name that Windows does not allow. The runtime has no other use for this one. */
#define GB_BAD_NAME ENXIO

typedef struct gb_wide_path {
    wchar_t text[GB_WIDE_PATH_MAX];
} gb_wide_path;

/* Sets errno from GetLastError, and is false. */
bool gb_win32_failed(void);

/* Gives the \\?\ form, which has no limit of 260 characters, or for a device the \\.\ form. */
bool gb_widen_path(gb_wide_path *wide, const char *path);
bool gb_is_device(const gb_wide_path *wide);

void gb_use_slashes(char *path);

/* Gives the form that people write, with slashes. */
bool gb_narrow_path(char path[GB_PATH_MAX], const wchar_t *wide);

/* Opens a file, a folder or a device that exists, and stands in nobody's way. NULL on failure. */
HANDLE gb_open_existing(const gb_wide_path *wide, DWORD access, DWORD flags);

/* Visits a folder's entries, "." and ".." among them, until a visit is false. "" is the current folder. */
typedef bool gb_entry_visitor(void *argument, const WIN32_FIND_DATAW *entry);
bool gb_visit_folder(const char *path, gb_entry_visitor *visit, void *argument);

/* The descriptor then owns the handle. -1 for NULL and INVALID_HANDLE_VALUE, with errno set. */
int gb_descriptor_of(HANDLE handle);
HANDLE gb_handle_of(int descriptor);

#endif
