/* Host memory for rows, which a GPU can copy to and from at full speed once it is pinned. */
#ifndef GB_LIB_API_ROW_MEMORY_H
#define GB_LIB_API_ROW_MEMORY_H

#include <stdbool.h>

#include "gpublur.h"

typedef struct gb_row_memory {
    unsigned char *data;
    size_t size;
    bool tried_to_pin, pinned;
} gb_row_memory;

/* At least `size` bytes, in whole pages, since those are what gets pinned. */
bool gb_context_take_memory(gpublur_context *context, gb_row_memory *memory, size_t size);
void gb_context_return_memory(gpublur_context *context, gb_row_memory *memory);

/* Whether the context's next work goes to a GPU, and the memory is pinned for it. */
bool gb_context_pin_memory(gpublur_context *context, gb_row_memory *memory);

#endif
