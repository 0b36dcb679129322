/* The standard streams, which another program has set up in whatever way. */
#ifndef GB_OS_TERMINAL_H
#define GB_OS_TERMINAL_H

#include "os/file.h"

/* Call before any file is opened. A standard descriptor that is closed would be given to the next file, and
 * messages would go into that image. It is taken, in a way that still fails whatever uses it. */
bool gb_prepare_standard_streams(void);

bool gb_is_terminal(int descriptor);

/* Whether that is why a write to one of the C library's streams has just failed. */
bool gb_reader_has_left(void);

#endif
