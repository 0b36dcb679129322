#include "os/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "os/windows/win32.h"

/* The console outlives us, so its setting is put back. 0 if that was not changed. */
static UINT previous_code_page;

static void restore_code_page(void) {
    if (previous_code_page)
        SetConsoleOutputCP(previous_code_page);
}

static void flush_and_restore(void) {
    fflush(NULL);
    restore_code_page();
}

/* The first handler to be added runs last. Wine's own would end with a status of 0. */
static BOOL WINAPI end_on_interrupt(DWORD event) {
    (void)event;
    restore_code_page();
    return TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
}

static void make_console_take_utf8(void) {
    const UINT present = gb_is_terminal(GB_STANDARD_OUTPUT) || gb_is_terminal(GB_STANDARD_ERROR)
                             ? GetConsoleOutputCP()
                             : CP_UTF8;
    if (present != CP_UTF8 && atexit(flush_and_restore) == 0 && SetConsoleOutputCP(CP_UTF8))
        previous_code_page = present;
}

/* The runtime never gives a standard descriptor to another file. It has no buffering by lines, but messages
 * flush themselves. */
bool gb_prepare_standard_streams(void) {
    static char line[4096];
    SetDllDirectoryW(L""); /* what drivers load in their turn is not to come from the current folder either */
    for (int descriptor = GB_STANDARD_INPUT; descriptor <= GB_STANDARD_ERROR; descriptor++)
        _setmode(descriptor, _O_BINARY);
    make_console_take_utf8();
    SetConsoleCtrlHandler(end_on_interrupt, TRUE);
    return setvbuf(stderr, line, _IOFBF, sizeof line) == 0;
}

/* isatty would also count NUL. */
bool gb_is_terminal(int descriptor) {
    DWORD mode;
    return GetConsoleMode(gb_handle_of(descriptor), &mode);
}

/* The runtime has no errno for a pipe that is being closed, and says EINVAL. */
bool gb_reader_has_left(void) {
    return errno == EPIPE || errno == EINVAL;
}
