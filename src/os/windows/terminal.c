#include "os/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "os/windows/win32.h"

static UINT previous_code_page;

/* The console outlives us. */
static void restore_code_page(void) {
    fflush(NULL);
    SetConsoleOutputCP(previous_code_page);
}

/* Another thread may be printing, so this one does not wait to flush. */
static BOOL WINAPI restore_on_interrupt(DWORD event) {
    (void)event;
    SetConsoleOutputCP(previous_code_page);
    return FALSE;
}

static void make_console_take_utf8(void) {
    if (!gb_is_terminal(GB_STANDARD_OUTPUT) && !gb_is_terminal(GB_STANDARD_ERROR))
        return;
    previous_code_page = GetConsoleOutputCP();
    if (previous_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_code_page);
        SetConsoleCtrlHandler(restore_on_interrupt, TRUE);
    }
}

/* The runtime never gives a standard descriptor to another file. It has no buffering by lines, but messages
 * flush themselves. */
bool gb_prepare_standard_streams(void) {
    static char line[4096];
    SetDllDirectoryW(L""); /* what drivers load in their turn is not to come from the current folder either */
    for (int descriptor = GB_STANDARD_INPUT; descriptor <= GB_STANDARD_ERROR; descriptor++)
        _setmode(descriptor, _O_BINARY);
    make_console_take_utf8();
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
