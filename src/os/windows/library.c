#include "os/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

static _Thread_local char failure[256];
static _Thread_local DWORD failure_code; /* of a file that is there, and cannot be loaded */

/* Neither flag leads to the current folder, for the library or for those that it needs. Without the error
 * mode, a damaged file would bring up a dialog. */
static HMODULE load(const wchar_t *name, DWORD flags) {
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = LoadLibraryExW(name, NULL, flags | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const DWORD code = GetLastError();
    SetThreadErrorMode(mode, NULL);
    if (!library && code != ERROR_MOD_NOT_FOUND)
        failure_code = code;
    return library;
}

/* A relative path would lead through the current folder. */
static HMODULE load_from(const char *folder, int length, const char *name) {
    char path[GB_PATH_MAX];
    wchar_t wide[GB_PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", name) >= GB_PATH_MAX ||
        !gb_is_absolute(path) || !MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, GB_PATH_MAX))
        return NULL;
    gb_wide_path full;
    const DWORD full_length = GetFullPathNameW(wide, GB_WIDE_PATH_MAX, full.text, NULL);
    return full_length > 0 && full_length < GB_WIDE_PATH_MAX
               ? load(full.text, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR)
               : NULL;
}

/* gpublur.dll need not lie beside the program that uses it. */
static HMODULE load_from_own_folder(const char *name) {
    static const char own_data;
    HMODULE own;
    char path[GB_PATH_MAX];
    return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              &own_data, &own) &&
                   gb_library_path(own, NULL, path)
               ? load_from(path, gb_folder_length(path), name)
               : NULL;
}

/* PATH is often longer than any one path. */
static HMODULE load_along_path(const char *name) {
    enum {
        LONGEST_VARIABLE = 32768
    };
    wchar_t *list = calloc(LONGEST_VARIABLE, sizeof *list), *rest = NULL;
    HMODULE library = NULL;
    char folder[GB_PATH_MAX];
    if (list && GetEnvironmentVariableW(L"PATH", list, LONGEST_VARIABLE))
        for (wchar_t *entry = list; !library && (entry = wcstok_s(entry, L";\"", &rest)); entry = NULL)
            library = gb_narrow_path(folder, entry) ? load_from(folder, (int)strlen(folder), name) : NULL;
    free(list);
    return library;
}

static HMODULE search(const char *name) {
    wchar_t wide[MAX_PATH];
    if (gb_last_name(name) != name)
        return load_from("", 0, name);
    HMODULE library = load_from_own_folder(name);
    if (!library && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, MAX_PATH))
        library = load(wide, 0);
    return library ? library : load_along_path(name);
}

void *gb_library_open(const char *name) {
    failure_code = 0;
    HMODULE library = search(name);
    if (failure_code)
        snprintf(failure, sizeof failure, "%.200s: Windows cannot load it, with error %lu", name,
                 failure_code);
    else
        snprintf(failure, sizeof failure, "%.200s: not found", name);
    return library;
}

const char *gb_library_error(void) {
    return failure;
}

void *gb_library_symbol(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}

char *gb_library_path(void *library, const char *function, char path[GB_PATH_MAX]) {
    (void)function;
    wchar_t wide[GB_PATH_MAX];
    return library && GetModuleFileNameW(library, wide, GB_PATH_MAX) && gb_narrow_path(path, wide) ? path
                                                                                                   : NULL;
}
