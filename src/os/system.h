/* What this system calls the libraries that are opened at run time, where it keeps things, and what its user
 * should do when one is missing. Each header below defines the same macros. */
#ifndef GB_OS_SYSTEM_H
#define GB_OS_SYSTEM_H

#if defined(_WIN32)
#include "os/windows/system.h"
#elif defined(__APPLE__)
#include "os/macos/system.h"
#else
#include "os/linux/system.h"
#endif

#endif
