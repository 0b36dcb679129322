/* Libraries that are opened on first use. Loading them all would take many times as long as a small image
 * does, and this way one package runs with or without them. */
#ifndef GB_TOOL_IO_OPTIONAL_H
#define GB_TOOL_IO_OPTIONAL_H

#include <stddef.h>

#include "base/error.h"

/* For a list of functions, as X(name) X(name) ...: the members of a struct of pointers, and their names. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define GB_POINTER_TO(name) __typeof__(name) *name;
#define GB_NAME_OF(name) #name,

typedef struct gb_optional_library {
    const char *title, *file;
    const char *purpose;      /* as in "TIFF" */
    const char *const *names; /* ends with NULL */
    void *calls;              /* the struct of pointers, in that order */
    void (*set_up)(void);     /* runs once, before any thread goes on; may be NULL */
    bool is_open;
} gb_optional_library;

/* Fills `calls`, or fails with a message that names what to install. */
bool gb_optional_open(gb_optional_library *library, gb_error *error);

#endif
