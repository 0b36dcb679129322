/* Where each input of a batch goes, and whether it may. */
#ifndef GB_TOOL_JOBS_BATCH_NAMING_H
#define GB_TOOL_JOBS_BATCH_NAMING_H

#include <limits.h>

#include "tool/formats/writer.h"
#include "tool/jobs/batch/list.h"

typedef struct gb_naming {
    const char *folder;
    const gb_format *format; /* NULL: names stay as they are */
    const char *extension;   /* for that format */
    bool takes_bare_frames;  /* which any file may hold */
    gb_entry **by_identity;  /* all inputs that have one */
    size_t identity_count;
    /* Where the folder takes names that differ in case for one, the inputs whose outputs' names do. */
    gb_array namesakes;
} gb_naming;

/* Sorts the list by output, and drops what it holds twice. Free the naming even if this fails. */
bool gb_naming_prepare(gb_naming *naming, gb_list *list, gb_error *error);
void gb_naming_free(gb_naming *naming);

bool gb_output_path(char path[GB_PATH_MAX], const gb_naming *naming, const gb_entry *entry, gb_error *error);

typedef enum gb_landing {
    GB_LANDS_APART,
    GB_LANDS_ON_ITSELF,
    GB_LANDS_TWICE, /* in place, on a file that is done under another of its names */
    GB_LANDS_BADLY  /* on the output of another image, or on an input; the error says which */
} gb_landing;

gb_landing gb_landing_of(const gb_naming *naming, const gb_list *list, size_t index, const char *path,
                         gb_error *error);

/* False for a file that was found in a folder, and is an image neither by its name nor by its content. */
bool gb_entry_is_wanted(const gb_naming *naming, const gb_entry *entry);

/* The CRC-32 of the relative path, modulo the number of shards. This is fixed, so that machines agree. */
uint32_t gb_shard_of(const gb_entry *entry, uint32_t shards);

#endif
